package symbols

import (
	"debug/dwarf"
	"fmt"
	"slices"

	"gompi/diag"
)

// BufferJudge returns a function that compares a buffer with the variable that holds it, or with the
// pointer through which the program gave it. Its result is nil unless the debug information shows a bug.
func BufferJudge() func(*diag.BufferUse) *diag.Finding {
	j := &judge{resolver: newResolver(), scopes: map[diag.Frame]*scope{}, statics: map[*dwarf.Entry][]variable{}}
	return j.judge
}

type judge struct {
	*resolver
	scopes  map[diag.Frame]*scope
	statics map[*dwarf.Entry][]variable // by unit
}

// A scope is what the debug information tells about one call in the program.
type scope struct {
	locals, statics []variable
	words           []string // of the call's source
}

// judge finds fault only if every candidate does, since an optimizer lets variables share their memory.
func (j *judge) judge(use *diag.BufferUse) (finding *diag.Finding) {
	for i, frame := range use.Deed.Site.Frames() {
		if i >= len(use.Frames) || frame.Module == "" {
			break
		}
		s := j.scopeOf(frame)
		for _, declared := range slices.Concat(s.locals, s.statics) {
			v, known := declared.at(use.Frames[i])
			switch size := int(v.typ.Size()); {
			case !known:
				continue
			case v.addr <= use.Start && use.Start < v.addr+size:
				finding = judgeVariable(use, v, size)
			case i == 0 && s.pointsToBuffer(&v, use):
				finding = judgeElements(use, v, "points to")
			default:
				continue
			}
			if finding == nil {
				return nil
			}
		}
	}
	return finding
}

func (j *judge) scopeOf(frame diag.Frame) *scope {
	if j.scopes[frame] != nil {
		return j.scopes[frame]
	}
	s, d, pc := new(scope), j.moduleOf(frame).debug, uint64(frame.Offset)
	if j.scopes[frame] = s; d == nil {
		return s
	}
	if unit := d.cUnitAt(pc); unit != nil {
		if _, known := j.statics[unit]; !known {
			j.statics[unit] = d.staticsOf(unit)
		}
		*s = scope{d.localsAt(unit, pc), j.statics[unit], wordsOfStatement(unit, j.resolve(frame)[0])}
	}
	return s
}

// pointsToBuffer replaces a pointer by what it points to, if that is the buffer. The call must name the
// pointer, since one that is stale or not yet set may hold the address too.
func (s *scope) pointsToBuffer(v *variable, use *diag.BufferUse) bool {
	pointer, isPointer := plain(v.typ).(*dwarf.PtrType)
	i := slices.IndexFunc(use.Pointers, func(p diag.Pointer) bool { return p.At == v.addr })
	if !isPointer || i < 0 {
		return false
	}
	v.typ, v.addr = pointer.Type, use.Pointers[i].Value
	// A structure may be the header or the base class of what follows it.
	_, isStruct := plain(v.typ).(*dwarf.StructType)
	return slices.Contains(s.words, v.name) && (!isStruct || use.Start < v.addr+int(v.typ.Size()))
}

func judgeVariable(use *diag.BufferUse, v variable, size int) *diag.Finding {
	if end := v.addr + size; use.Reach <= end && end < use.End {
		detail := fmt.Sprintf("%s, where %s has %d", diag.Count(use.End-use.Start, "byte"), v.name, end-use.Start)
		return &diag.Finding{Severity: diag.Error, Text: "a buffer runs past the end of its variable", Deeds: []diag.Deed{use.Deed.And(detail)}}
	}
	use.Elements = slices.DeleteFunc(use.Elements, func(e diag.Element) bool { return e.Addr >= v.addr+size })
	return judgeElements(use, v, "holds")
}

// judgeElements takes the memory from a variable's address on for an array of its type.
func judgeElements(use *diag.BufferUse, v variable, verb string) (finding *diag.Finding) {
	for _, e := range use.Elements {
		size := int(v.typ.Size())
		if size <= 0 || e.Addr < v.addr || e.Addr >= v.addr+size && hasOpenEnd(v.typ) {
			break
		}
		number, offset := numberAt(v.typ, (e.Addr-v.addr)%size, e.Size)
		class, width := classOf(number)
		if class == diag.NotANumber || class == e.Class && width == e.Size && offset%width == 0 {
			continue
		}
		deeds := []diag.Deed{use.Deed.And(fmt.Sprintf("%s at byte %d, where %s %s %v", e.Name, e.Addr-v.addr, v.name, verb, number))}
		if width != e.Size || offset%width != 0 || class == diag.Floating || e.Class == diag.Floating {
			return &diag.Finding{Severity: diag.Error, Text: "the datatype does not match the buffer's type", Deeds: deeds}
		}
		if finding == nil {
			finding = &diag.Finding{Severity: diag.Warning, Text: "the datatype and the buffer's type differ in their sign", Deeds: deeds}
		}
	}
	return finding
}

// hasOpenEnd reports whether a type is a structure that ends in an array, which programs allocate longer.
func hasOpenEnd(t dwarf.Type) bool {
	s, ok := plain(t).(*dwarf.StructType)
	if ok && len(s.Field) > 0 {
		_, ok = plain(s.Field[len(s.Field)-1].Type).(*dwarf.ArrayType)
	}
	return ok
}

// plain strips typedefs and qualifiers.
func plain(t dwarf.Type) dwarf.Type {
	for {
		switch named := t.(type) {
		case *dwarf.TypedefType:
			t = named.Type
		case *dwarf.QualType:
			t = named.Type
		default:
			return t
		}
	}
}

// numberAt returns the first scalar of a type that overlaps size bytes at an offset, and where those start in
// it. It returns nil within a union or a bit field, which may hold anything.
func numberAt(t dwarf.Type, offset, size int) (dwarf.Type, int) {
	switch whole := plain(t).(type) {
	case *dwarf.ArrayType:
		if stride := int(whole.Type.Size()); stride > 0 {
			return numberAt(whole.Type, offset%stride, size)
		}
	case *dwarf.StructType:
		for i, f := range whole.Field {
			// DWARF 4 lists a static member of a class as a field at offset 0.
			sharesPlace := slices.ContainsFunc(whole.Field[i+1:], func(other *dwarf.StructField) bool { return other.ByteOffset == f.ByteOffset })
			if start := int(f.ByteOffset); whole.Kind == "union" || f.BitSize != 0 || sharesPlace {
				break
			} else if offset < start+int(f.Type.Size()) && start < offset+size {
				return numberAt(f.Type, offset-start, size)
			}
		}
	default:
		return t, offset
	}
	return nil, 0
}

// classOf takes characters for raw memory, and a complex number for two real ones.
func classOf(t dwarf.Type) (class diag.NumberClass, size int) {
	switch t := plain(t).(type) {
	case *dwarf.IntType:
		class = diag.Signed
	case *dwarf.UintType:
		class = diag.Unsigned
	case *dwarf.FloatType:
		class = diag.Floating
	case *dwarf.ComplexType:
		return diag.Floating, int(t.Size()) / 2
	}
	if class == diag.NotANumber || t.Size() <= 1 {
		return diag.NotANumber, 0
	}
	return class, int(t.Size())
}
