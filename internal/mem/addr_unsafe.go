package mem

import "unsafe"

// Addr is an address outside Go's stacks; package mpi keeps an object in Go's heap alive meanwhile. It is
// not a pointer because MPI passes values such as MPI_IN_PLACE and MPI_BOTTOM plus a displacement,
// which Go's runtime would reject.
type Addr uintptr

// CacheLine is the unit in which processors hand memory to each other.
const CacheLine = 64

// Add returns the address n bytes after a; n may be negative.
func (a Addr) Add(n int) Addr { return a + Addr(n) }

// At returns the T stored at a. Compare a with 0, not the result with nil: the compiler assumes that
// it is not.
func At[T any](a Addr) *T {
	if checksPointers { // which take any conversion of an integer that points into Go's heap for a bug
		return *(**T)(unsafe.Pointer(&a))
	}
	return (*T)(unsafe.Add(nil, a))
}

// Slice returns the n values of type T that start at a.
func Slice[T any](a Addr, n int) []T { return unsafe.Slice(At[T](a), n) }

// Bytes returns the n bytes that start at a.
func Bytes(a Addr, n int) []byte { return Slice[byte](a, n) }

// Of returns the address of *p, which must not be on a goroutine's stack: stacks move.
func Of[T any](p *T) Addr { return Addr(unsafe.Pointer(p)) }

// OfString returns the address of a string's bytes.
func OfString(s string) Addr { return Of(unsafe.StringData(s)) }

// SizeOf returns the size of a T in bytes.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// Copy moves n bytes from src to dst. The ranges may overlap.
func Copy(dst, src Addr, n int) { copy(Bytes(dst, n), Bytes(src, n)) }

// CopySmall is Copy that spares one word, the commonest size, a call.
func CopySmall(dst, src Addr, n int) {
	if n == 8 && !checksPointers {
		*(*uint64)(unsafe.Add(nil, dst)) = *(*uint64)(unsafe.Add(nil, src))
	} else {
		Copy(dst, src, n)
	}
}

// RoundUp returns the least multiple of unit, a power of two, that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) &^ (unit - 1) }

// View returns the bytes of *p, whose type must have no pointers.
func View[T any](p *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)) }
