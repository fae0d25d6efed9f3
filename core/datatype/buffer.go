package datatype

import "gompi/internal/mem"

// A Buffer is Count items of a Type, the first of them at Addr. With MPI_BOTTOM, Addr is 0.
// Count is between 0 and the type's MaxCount.
type Buffer struct {
	Addr  mem.Addr
	Count int
	Type  *Type
}

// Bytes returns the buffer of n bytes at addr.
func Bytes(addr mem.Addr, n int) Buffer { return Buffer{addr, n, Byte} }

// Size returns the number of bytes of data in the buffer.
func (b Buffer) Size() int { return b.Count * b.Type.size }

// Contiguous reports whether the data is one run of bytes, and if so where it starts.
func (b Buffer) Contiguous() (mem.Addr, bool) {
	return b.Addr.Add(b.Type.trueLB), b.Count <= b.Type.denseCount
}

// Slice returns count items from the item numbered first on.
func (b Buffer) Slice(first, count int) Buffer {
	return Buffer{b.Addr.Add(first * b.Type.Extent()), count, b.Type}
}

// Pack copies the first n bytes of the buffer's data to dst.
func (b Buffer) Pack(dst mem.Addr, n int) {
	if addr, ok := b.Contiguous(); ok {
		mem.Copy(dst, addr, n)
		return
	}
	c := Cursor{buffer: b}
	c.move(dst, n, packing)
}

// Unpack copies n bytes from src to the start of the buffer's data.
func (b Buffer) Unpack(src mem.Addr, n int) {
	if addr, ok := b.Contiguous(); ok {
		mem.Copy(addr, src, n)
		return
	}
	c := Cursor{buffer: b}
	c.move(src, n, unpacking)
}

// Copy copies the first n bytes of src's data to the start of dst's.
func Copy(dst, src Buffer, n int) {
	if addr, ok := src.Contiguous(); ok {
		dst.Unpack(addr, n)
		return
	}
	if addr, ok := dst.Contiguous(); ok {
		src.Pack(addr, n)
		return
	}
	to, from := Cursor{buffer: dst}, Cursor{buffer: src}
	to.CopyFrom(&from, n)
}
