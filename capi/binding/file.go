package binding

import (
	"cmp"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/file"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/tolerance"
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
