package mpi

import (
	"reflect"
	"unsafe"

	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// A slice is a []T for the code that is not generic.
type slice struct {
	data    unsafe.Pointer
	len     int
	element reflect.Type
}

func sliceOf[T any](s []T) slice {
	return slice{unsafe.Pointer(unsafe.SliceData(s)), len(s), reflect.TypeFor[T]()}
}

// A buffer is a slice whose element type has been accepted.
type buffer struct {
	datatype.Buffer
	data unsafe.Pointer // keeps Addr valid
	// element is the datatype of the elements of a View, for which Type describes them all. Otherwise it is nil.
	element *datatype.Type
	// varying says that the buffer's blocks have the counts in operation.counts. Otherwise each has Count items.
	varying bool
}

func (b *buffer) set(o *operation, s slice) {
	b.data, b.Addr, b.Count = s.data, mem.Addr(s.data), s.len
	if b.Type, _ = datatypes.Get(keyOf(s.element)); b.Type == nil {
		b.Type = o.learn(s.element)
	}
}

// keyOf returns the address of a type's descriptor, which is unique and never freed. It is the second word of the
// interface, and asking package reflect for it would take two calls.
func keyOf(t reflect.Type) uintptr { return (*[2]uintptr)(unsafe.Pointer(&t))[1] }

func (b *buffer) unchecked() api.Buffer {
	return api.Buffer{Addr: b.Addr, Count: b.Count, Type: b.Type}
}

// end returns the address after the last element of the buffer, while that is still the whole slice.
func (b *buffer) end() mem.Addr { return b.Addr.Add(b.Count * b.Type.Extent()) }
