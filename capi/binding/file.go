package binding

import (
	"cmp"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/file"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

var files = objectsOf[file.File](fileFamily)

// nullFile holds the handler of MPI_FILE_NULL, which new files inherit and which hears of the
// errors that belong to no file.
var nullFile = errs.Scope{Handler: errs.Return}

var accessModes = bitSet[file.Mode]{"access mode", errs.Amode, []choice[file.Mode]{
	{abi.ModeRdonly, file.ReadOnly}, {abi.ModeWronly, file.WriteOnly}, {abi.ModeRdwr, file.ReadWrite},
	{abi.ModeCreate, file.Create}, {abi.ModeExcl, file.Exclusive}, {abi.ModeDeleteOnClose, file.DeleteOnClose},
	{abi.ModeUniqueOpen, file.UniqueOpen}, {abi.ModeSequential, file.Sequential}, {abi.ModeAppend, file.Append},
}}

var whences = enum[file.Whence]{"origin of a seek", errs.Arg, []choice[file.Whence]{
	{abi.SeekSet, file.FromStart}, {abi.SeekCur, file.FromCurrent}, {abi.SeekEnd, file.FromEnd},
}}

func filesArg(handle word) (*file.File, error) {
	f, err := files.arg(handle)
	return f, api.Raise(&nullFile, err)
}

// anyFileArg is for the functions that also take MPI_FILE_NULL.
func anyFileArg(handle word) (errs.Scoped, error) {
	if handle == files.null() {
		return &nullFile, nil
	}
	return filesArg(handle)
}

// mpiFileOpen raises its errors on MPI_FILE_NULL, and not on the communicator.
func mpiFileOpen(c *comm.Comm, name text, amode int, infoHandle word, missing nullOut) (*file.File, error) {
	path, nameErr := name.get("filename")
	mode, modeErr := accessModes.arg(amode)
	if modeErr != nil && tolerance.UnknownModeBits.Tolerated() {
		modeErr = nil
	}
	hints, hintsErr := hintsArg(infoHandle)
	f, err := process.Files.Open(c, path, mode, hints, cmp.Or[error](nameErr, modeErr, hintsErr, missing))
	if err != nil {
		return nil, api.Raise(&nullFile, err)
	}
	f.Scope = nullFile
	return f, nil
}

func mpiFileClose(handle handleRef) error {
	f, err := filesArg(handle.get())
	if err != nil {
		return err
	}
	err = f.Close()
	files.free(word(handle))
	return api.Raise(f, err)
}

func mpiFileDelete(name text, _ *info.Info) error {
	path, err := name.get("filename")
	if err == nil {
		err = file.Delete(path)
	}
	return api.Raise(&nullFile, err)
}

func mpiFileSync(f *file.File) error                      { return f.Sync() }
func mpiFileGetAmode(f *file.File) file.Mode              { return f.Mode() }
func mpiFileGetGroup(f *file.File) *group.Group           { return f.Group() }
func mpiFileGetInfo(f *file.File) *info.Info              { return f.Info(longestInfoValue - 1) }
func mpiFileSetInfo(f *file.File, hints *info.Info) error { return f.SetInfo(hints) }
func mpiFileGetSize(f *file.File) (int, error)            { return f.Size() }
func mpiFileSetSize(f *file.File, size int) error         { return f.SetSize(size) }
func mpiFilePreallocate(f *file.File, size int) error     { return f.Preallocate(size) }
func mpiFileGetAtomicity(f *file.File) bool               { return f.Atomic() }
func mpiFileSetAtomicity(f *file.File, on bool) error     { return f.SetAtomic(on) }
func mpiFileGetPosition(f *file.File) (int, error)        { return f.Position() }
func mpiFileGetPositionShared(f *file.File) (int, error)  { return f.SharedPosition() }

func mpiFileSeek(f *file.File, offset int, whence file.Whence) error {
	return f.SeekIndividual(offset, whence)
}

func mpiFileSeekShared(f *file.File, offset int, origin word) error {
	whence, invalid := whences.arg(origin)
	return f.SeekShared(offset, whence, invalid)
}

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
	view := f.View()
	representation.set(view.Representation.Name, abi.MaxDatarepString)
	return view.Displacement, api.ExportType(view.Etype), api.ExportType(view.Filetype)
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
