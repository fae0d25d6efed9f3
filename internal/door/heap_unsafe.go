package door

import (
	"unsafe"

	"gompi/internal/mem"
)

// findObject returns the start of the object that holds an address, or 0. The runtime promises to
// keep it: go.dev/issue/67401.
//
//go:linkname findObject runtime.findObject
func findObject(p, refBase, refOff uintptr) (base uintptr, span unsafe.Pointer, index uintptr)

// InHeap reports whether an address lies in an object of Go's heap.
func InHeap(a mem.Addr) bool {
	var base uintptr
	Ordinary(func() { base, _, _ = findObject(uintptr(a), 0, 0) })
	return base != 0
}
