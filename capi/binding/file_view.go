package binding

import (
	"cmp"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/file"
	"gompi/internal/mem"
)

func mpiFileSetView(f *file.File, displacement int, etypeHandle, filetypeHandle word, datarep text, infoHandle word) error {
	etype, etypeErr := datatypes.arg(etypeHandle)
	filetype, filetypeErr := datatypes.arg(filetypeHandle)
	representation, nameErr := datarep.get("datarep")
	hints, hintsErr := hintsArg(infoHandle)
	if err := cmp.Or(etypeErr, filetypeErr, nameErr, hintsErr); err != nil {
		return f.RefuseView(err)
	}
	if displacement == abi.DisplacementCurrent {
		displacement = file.DisplacementCurrent
	}
	return f.SetView(displacement, etype, filetype, representation, hints)
}

func mpiFileGetView(f *file.File, representation text) (displacement int, etype, filetype *datatype.Type) {
	fresh := func(t *datatype.Type) *datatype.Type {
		if t.Predefined() {
			return t
		}
		return t.Clone()
	}
	view := f.View()
	representation.set(view.Representation.Name, abi.MaxDatarepString)
	return view.Displacement, fresh(view.Etype), fresh(view.Filetype)
}

func mpiFileGetByteOffset(f *file.File, position int) (int, error) {
	return f.View().ByteOffset(position)
}

func mpiFileGetTypeExtent(f *file.File, t *datatype.Type) (int, error) {
	return f.View().Representation.Extent(t)
}

// mpiRegisterDatarep serves both widths, as a conversion is never given more elements than an int holds.
func mpiRegisterDatarep(datarep text, read, write, extent callback, state mem.Addr) error {
	name, err := datarep.get("datarep")
	switch {
	case err != nil:
	case name == "" || len(name) >= abi.MaxDatarepString:
		err = errs.New(errs.Arg, "the name has %d characters; it must have from 1 to %d", len(name), abi.MaxDatarepString-1)
	case extent == 0:
		err = api.NullPointer("dtype_file_extent_fn")
	default:
		r := userRepresentation{name, state}
		err = process.Files.Register(name, r.conversion(read), r.conversion(write), r.extentOf(extent))
	}
	return api.Raise(&nullFile, err)
}

// A userRepresentation wraps the callbacks of one that the program registered.
type userRepresentation struct {
	name  string
	state mem.Addr
}

func (r userRepresentation) conversion(function callback) file.Conversion {
	if function == 0 { // MPI_CONVERSION_FN_NULL
		return nil
	}
	return func(b datatype.Buffer, first, count int, stage mem.Addr) error {
		return datatypes.lend(b.Type, func(handle word) error { // the program may have freed it since a nonblocking call
			return r.check("conversion", function.run(word(b.Addr), handle, count, word(stage), first, word(r.state)))
		})
	}
}

func (r userRepresentation) extentOf(function callback) func(*datatype.Type) (int, error) {
	return func(scalar *datatype.Type) (int, error) {
		cells := borrowCells()
		defer cells.giveBack()
		code := function.run(datatypes.handleOf(scalar), cells.address(0), word(r.state))
		return cells.get(0), r.check("extent", code)
	}
}

func (r userRepresentation) check(function string, code int) error {
	if code == abi.Success {
		return nil
	}
	return errs.New(errs.Conversion, "the %s function of %q returned %d", function, r.name, code)
}
