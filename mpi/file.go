package mpi

import (
	"io"
	"math"
	"os"

	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/errs"
	"gompi/core/file"
)

// A File is a file that the ranks of a communicator have opened together. It is an array of T, stored
// without padding, and its offsets and sizes count elements. A File[byte] is an [io.ReaderAt] and an
// [io.WriterAt].
type File[T any] struct {
	owner *rank
	state *file.File // nil once closed
	width int        // of an element in the file
}

var (
	_ io.ReaderAt = (*File[byte])(nil)
	_ io.WriterAt = (*File[byte])(nil)

	fnOpenFile   = describe("OpenFile", "MPI_File_open")
	fnClose      = describe("File.Close", "MPI_File_close")
	fnFileSync   = describe("File.Sync", "MPI_File_sync")
	fnLen        = describe("File.Len", "MPI_File_get_size")
	fnTruncate   = describe("File.Truncate", "MPI_File_set_size")
	fnReadAt     = describe("File.ReadAt", "MPI_File_read_at")
	fnWriteAt    = describe("File.WriteAt", "MPI_File_write_at")
	fnReadAtAll  = describe("File.ReadAtAll", "MPI_File_read_at_all")
	fnWriteAtAll = describe("File.WriteAtAll", "MPI_File_write_at_all")
)

// OpenFile opens a file. It is collective, and all ranks give the same name and flag. The flag is
// [os.O_RDONLY], [os.O_WRONLY] or [os.O_RDWR], with any of [os.O_CREATE], [os.O_EXCL] and [os.O_TRUNC].
func OpenFile[T any](c *Comm, name string, flag int) (f *File[T], err error) {
	var element buffer
	o := c.begin(fnOpenFile)
	element.set(o, sliceOf[T](nil))
	err = o.call(func(o *operation) error {
		mode, invalid := modeOf(flag)
		state, err := o.rank.Files.Open(o.comm, name, mode, nil, invalid)
		if err == nil && flag&os.O_TRUNC != 0 {
			if err = state.SetSize(0); err != nil {
				_ = state.Close() // the first error is the one to tell
			}
		}
		if err == nil {
			f, o.more().made = &File[T]{o.rank, state, element.Type.Size()}, state
		}
		return err
	})
	return f, err
}

func modeOf(flag int) (mode file.Mode, err error) {
	if flag&(os.O_WRONLY|os.O_RDWR) == 0 {
		mode = file.ReadOnly
	}
	for bit, meaning := range map[int]file.Mode{
		os.O_WRONLY: file.WriteOnly, os.O_RDWR: file.ReadWrite, os.O_CREATE: file.Create, os.O_EXCL: file.Exclusive, os.O_TRUNC: 0,
	} {
		if flag&bit != 0 {
			mode, flag = mode|meaning, flag&^bit
		}
	}
	if flag != 0 {
		err = errs.New(errs.Amode, "the flag has the bits %#x; only O_CREATE, O_EXCL and O_TRUNC can go with the access mode", flag)
	}
	return mode, err
}

// ReadAt fills buf from the element at offset on. It returns [io.EOF] if the file ends first.
func (f *File[T]) ReadAt(buf []T, offset int64) (n int, err error) {
	return f.access(fnReadAt, recvSide, buf, offset)
}

// WriteAt writes buf from the element at offset on.
func (f *File[T]) WriteAt(buf []T, offset int64) (n int, err error) {
	return f.access(fnWriteAt, sendSide, buf, offset)
}

// ReadAtAll is a collective ReadAt, which joins the small pieces of many ranks into large reads.
func (f *File[T]) ReadAtAll(buf []T, offset int64) (n int, err error) {
	return f.access(fnReadAtAll, recvSide, buf, offset)
}

// WriteAtAll is a collective WriteAt, which joins the small pieces of many ranks into large writes.
func (f *File[T]) WriteAtAll(buf []T, offset int64) (n int, err error) {
	return f.access(fnWriteAtAll, sendSide, buf, offset)
}

func (f *File[T]) access(fn *call.Function, s side, buf []T, offset int64) (n int, err error) {
	o := f.begin(fn)
	o.buffer(s).set(o, sliceOf(buf))
	a := file.Access{Direction: file.Write, Buffer: o.buffer(s).Buffer, Collective: fn == fnReadAtAll || fn == fnWriteAtAll}
	if a.Offset, a.Invalid = f.bytes("the offset", offset); s == recvSide {
		a.Direction = file.Read
	}
	err = o.call(func(o *operation) error {
		done := o.extra.file.Do(a)
		n = done.Bytes / f.width
		return done.Err
	})
	if err == nil && n < len(buf) {
		err = io.EOF
	}
	return n, err
}

// bytes converts a number of elements.
func (f *File[T]) bytes(name string, elements int64) (int, error) {
	if elements < 0 || elements > math.MaxInt64/int64(f.width) {
		return -1, errs.New(errs.Arg, "%s is %d, which no file can reach", name, elements)
	}
	return int(elements) * f.width, nil
}

// Len returns the number of whole elements in the file.
func (f *File[T]) Len() (elements int64, err error) {
	err = f.begin(fnLen).call(func(o *operation) error {
		size, err := o.extra.file.Size()
		elements = int64(size / f.width)
		return err
	})
	return elements, err
}

// Truncate cuts or extends the file to a number of elements. It is collective.
func (f *File[T]) Truncate(elements int64) error {
	size, invalid := f.bytes("the size", elements)
	return f.begin(fnTruncate).call(func(o *operation) error { return api.FirstError(invalid, o.extra.file.SetSize(size)) })
}

// Sync puts what this rank has written on the storage device. It is collective. Another rank is sure to
// read those data only after Sync, a barrier, and Sync again.
func (f *File[T]) Sync() error {
	return f.begin(fnFileSync).call(func(o *operation) error { return o.extra.file.Sync() })
}

// Close syncs the file and closes it. It is collective.
func (f *File[T]) Close() error {
	o := f.begin(fnClose)
	o.extra.freed = f.state
	return o.call(func(o *operation) error {
		f.state = nil
		return o.extra.file.Close()
	})
}

func (f *File[T]) begin(fn *call.Function) *operation {
	o := f.owner.begin(fn)
	if o.more().file = f.state; f.state == nil {
		o.fail(errs.New(errs.File, "the file has been closed"))
	}
	return o
}
