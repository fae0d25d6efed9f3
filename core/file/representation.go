package file

import (
	"strings"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/internal/mem"
)

// A Conversion converts count elements of a buffer, from the one numbered first on, to or from
// their form in the file, in which they lie packed at stage.
type Conversion func(b datatype.Buffer, first, count int, stage mem.Addr) error

// A Representation is how data is stored in a file.
type Representation struct {
	Name        string
	conversions [2]Conversion                            // by Direction; nil to copy the bytes
	sizeOf      func(scalar *datatype.Type) (int, error) // nil for the sizes in memory
}

var (
	native   = &Representation{Name: "native"}
	internal = &Representation{Name: "internal"}

	external32 = &Representation{
		Name: "external32",
		conversions: [...]Conversion{
			Read:  external((*datatype.Cursor).UnpackExternal),
			Write: external((*datatype.Cursor).PackExternal),
		},
		sizeOf: func(scalar *datatype.Type) (int, error) { return scalar.ExternalSize(), nil },
	}
)

func external(convert func(c *datatype.Cursor, stage mem.Addr, scalar *datatype.Type, count int)) Conversion {
	return func(b datatype.Buffer, first, count int, stage mem.Addr) error {
		var cursor datatype.Cursor
		skipped, _ := b.Type.ElementsSize(first)
		cursor.Reset(b)
		cursor.Seek(skipped)
		for scalar, run := range b.Type.ScalarsFrom(first, b.Count) {
			run = min(run, count)
			convert(&cursor, stage, scalar, run)
			if stage, count = stage.Add(run*scalar.ExternalSize()), count-run; count == 0 {
				break
			}
		}
		return nil
	}
}

// Register adds a representation of the program's own. Either conversion may be nil.
func (s *Service) Register(name string, read, write Conversion, extentOf func(scalar *datatype.Type) (int, error)) error {
	if _, err := s.representation(name); err == nil {
		return errs.New(errs.DupDatarep, "there already is a data representation named %q", name)
	}
	sizeOf := func(scalar *datatype.Type) (int, error) {
		size, err := extentOf(scalar)
		if err == nil && size > stageSize {
			err = errs.New(errs.Conversion, "%q gives %s an extent of %d; the most is %d", name, scalar.Label(), size, stageSize)
		}
		return size, err
	}
	s.representations[name] = &Representation{name, [...]Conversion{Read: read, Write: write}, sizeOf}
	return nil
}

func (s *Service) representation(name string) (*Representation, error) {
	if r := s.representations[name]; r != nil {
		return r, nil
	}
	return nil, errs.New(errs.UnsupportedDatarep,
		`the data representation %q is not "native", "internal", "external32" or one that was registered`, name)
}

func predefinedInAnyCase(name string) *Representation {
	for _, r := range []*Representation{native, internal, external32} {
		if strings.EqualFold(r.Name, name) {
			return r
		}
	}
	return nil
}

// inFile returns a type with the sizes that its elements have in the file.
func (r *Representation) inFile(t *datatype.Type) (*datatype.Type, error) {
	if r.sizeOf == nil {
		return t, nil
	}
	return t.Represent(r.sizeOf)
}

// Extent returns the extent that a type has in the file.
func (r *Representation) Extent(t *datatype.Type) (int, error) {
	t, err := r.inFile(t)
	if err != nil {
		return 0, err
	}
	return t.Extent(), nil
}
