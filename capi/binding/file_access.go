package binding

import (
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/file"
	"gompi/core/request"
	"gompi/internal/mem"
)

// The functions that read and write differ in these two choices, in whether they are collective,
// and in how they complete.
type accessForm struct {
	direction file.Direction
	pointer   file.Pointer
}

var (
	fileRead        = accessForm{file.Read, file.Individual}
	fileReadAt      = accessForm{file.Read, file.Explicit}
	fileReadShared  = accessForm{file.Read, file.Shared}
	fileWrite       = accessForm{file.Write, file.Individual}
	fileWriteAt     = accessForm{file.Write, file.Explicit}
	fileWriteShared = accessForm{file.Write, file.Shared}
)

func (a accessForm) alone(offset int, b datatype.Buffer) file.Access {
	return file.Access{Direction: a.direction, Pointer: a.pointer, Offset: offset, Buffer: b}
}

// together makes a collective access, in which a rank takes part even if its buffer is bad.
func (a accessForm) together(offset int, lazy api.Buffer) file.Access {
	b, err := lazy.Check()
	access := a.alone(offset, b)
	access.Collective, access.Invalid = true, err
	return access
}

// A nullOut is the error of a null pointer for a call's result, or nil. A collective binding that takes
// one can tell the other ranks, and must then fail.
type nullOut error

// startTogether starts a collective access, in which a rank takes part even if it has no place for the request.
func startTogether(f *file.File, access file.Access, missing nullOut) (*request.Request, error) {
	access.Invalid = api.FirstError(access.Invalid, missing)
	return f.Start(access)
}

// takeFrom stores how an access ended, and returns its error.
func (s status) takeFrom(ended request.Status) error {
	s.set(&ended)
	return ended.Err
}

func mpiFileRead(f *file.File, b datatype.Buffer, s status) error {
	return s.takeFrom(f.Do(fileRead.alone(0, b)))
}

func mpiFileIread(f *file.File, b datatype.Buffer) (*request.Request, error) {
	return f.Start(fileRead.alone(0, b))
}

func mpiFileReadAt(f *file.File, offset int, b datatype.Buffer, s status) error {
	return s.takeFrom(f.Do(fileReadAt.alone(offset, b)))
}

func mpiFileIreadAt(f *file.File, offset int, b datatype.Buffer) (*request.Request, error) {
	return f.Start(fileReadAt.alone(offset, b))
}

func mpiFileReadShared(f *file.File, b datatype.Buffer, s status) error {
	return s.takeFrom(f.Do(fileReadShared.alone(0, b)))
}

func mpiFileIreadShared(f *file.File, b datatype.Buffer) (*request.Request, error) {
	return f.Start(fileReadShared.alone(0, b))
}

func mpiFileReadAll(f *file.File, b api.Buffer, s status) error {
	return s.takeFrom(f.Do(fileRead.together(0, b)))
}

func mpiFileIreadAll(f *file.File, b api.Buffer, missing nullOut) (*request.Request, error) {
	return startTogether(f, fileRead.together(0, b), missing)
}

func mpiFileReadAllBegin(f *file.File, b api.Buffer) error {
	return f.Begin(fileRead.together(0, b))
}

func mpiFileReadAllEnd(f *file.File, _ mem.Addr, s status) error {
	return s.takeFrom(f.End(file.Read, file.Individual))
}

func mpiFileReadAtAll(f *file.File, offset int, b api.Buffer, s status) error {
	return s.takeFrom(f.Do(fileReadAt.together(offset, b)))
}

func mpiFileIreadAtAll(f *file.File, offset int, b api.Buffer, missing nullOut) (*request.Request, error) {
	return startTogether(f, fileReadAt.together(offset, b), missing)
}

func mpiFileReadAtAllBegin(f *file.File, offset int, b api.Buffer) error {
	return f.Begin(fileReadAt.together(offset, b))
}

func mpiFileReadAtAllEnd(f *file.File, _ mem.Addr, s status) error {
	return s.takeFrom(f.End(file.Read, file.Explicit))
}

func mpiFileReadOrdered(f *file.File, b api.Buffer, s status) error {
	return s.takeFrom(f.Do(fileReadShared.together(0, b)))
}

func mpiFileReadOrderedBegin(f *file.File, b api.Buffer) error {
	return f.Begin(fileReadShared.together(0, b))
}

func mpiFileReadOrderedEnd(f *file.File, _ mem.Addr, s status) error {
	return s.takeFrom(f.End(file.Read, file.Shared))
}

func mpiFileWrite(f *file.File, b datatype.Buffer, s status) error {
	return s.takeFrom(f.Do(fileWrite.alone(0, b)))
}

func mpiFileIwrite(f *file.File, b datatype.Buffer) (*request.Request, error) {
	return f.Start(fileWrite.alone(0, b))
}

func mpiFileWriteAt(f *file.File, offset int, b datatype.Buffer, s status) error {
	return s.takeFrom(f.Do(fileWriteAt.alone(offset, b)))
}

func mpiFileIwriteAt(f *file.File, offset int, b datatype.Buffer) (*request.Request, error) {
	return f.Start(fileWriteAt.alone(offset, b))
}

func mpiFileWriteShared(f *file.File, b datatype.Buffer, s status) error {
	return s.takeFrom(f.Do(fileWriteShared.alone(0, b)))
}

func mpiFileIwriteShared(f *file.File, b datatype.Buffer) (*request.Request, error) {
	return f.Start(fileWriteShared.alone(0, b))
}

func mpiFileWriteAll(f *file.File, b api.Buffer, s status) error {
	return s.takeFrom(f.Do(fileWrite.together(0, b)))
}

func mpiFileIwriteAll(f *file.File, b api.Buffer, missing nullOut) (*request.Request, error) {
	return startTogether(f, fileWrite.together(0, b), missing)
}

func mpiFileWriteAllBegin(f *file.File, b api.Buffer) error {
	return f.Begin(fileWrite.together(0, b))
}

func mpiFileWriteAllEnd(f *file.File, _ mem.Addr, s status) error {
	return s.takeFrom(f.End(file.Write, file.Individual))
}

func mpiFileWriteAtAll(f *file.File, offset int, b api.Buffer, s status) error {
	return s.takeFrom(f.Do(fileWriteAt.together(offset, b)))
}

func mpiFileIwriteAtAll(f *file.File, offset int, b api.Buffer, missing nullOut) (*request.Request, error) {
	return startTogether(f, fileWriteAt.together(offset, b), missing)
}

func mpiFileWriteAtAllBegin(f *file.File, offset int, b api.Buffer) error {
	return f.Begin(fileWriteAt.together(offset, b))
}

func mpiFileWriteAtAllEnd(f *file.File, _ mem.Addr, s status) error {
	return s.takeFrom(f.End(file.Write, file.Explicit))
}

func mpiFileWriteOrdered(f *file.File, b api.Buffer, s status) error {
	return s.takeFrom(f.Do(fileWriteShared.together(0, b)))
}

func mpiFileWriteOrderedBegin(f *file.File, b api.Buffer) error {
	return f.Begin(fileWriteShared.together(0, b))
}

func mpiFileWriteOrderedEnd(f *file.File, _ mem.Addr, s status) error {
	return s.takeFrom(f.End(file.Write, file.Shared))
}
