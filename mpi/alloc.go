package mpi

import (
	"sync"

	"gompi/core/errs"
	"gompi/internal/mem"
)

var fnAlloc, fnAllocFree = describe("Alloc", "MPI_Alloc_mem"), describe("Alloc", "MPI_Free_mem")

// Alloc returns n zero elements in memory that the other ranks of the host can reach, so that a long
// message is copied once and not twice. The memory is not in Go's heap. It must not be used after free
// has been called, or after the job has ended.
func Alloc[T any](c *Comm, n int) (buf []T, free func(), err error) {
	o := c.begin(fnAlloc)
	size, r := sizeOf[T](o, n), o.rank
	err = o.call(func(*operation) error {
		addr, errno := r.Messages.Space.Alloc(size)
		if errno != 0 {
			return errs.New(errs.NoMem, "cannot allocate %d bytes: %v", size, errno)
		}
		buf, free = mem.Slice[T](addr, n), sync.OnceFunc(func() {
			_ = r.begin(fnAllocFree).call(func(*operation) error { // it fails only if the job has ended
				r.Messages.Space.Free(addr, size)
				return nil
			})
		})
		return nil
	})
	return buf, free, err
}

// sizeOf checks an element type and a length, and returns the bytes of so many elements.
func sizeOf[T any](o *operation, n int) int {
	var b buffer
	if b.set(o, sliceOf[T](nil)); n < 0 || n > b.Type.MaxCount() {
		o.fail(errs.New(errs.Count, "there cannot be %d elements", n))
	}
	return n * mem.SizeOf[T]()
}
