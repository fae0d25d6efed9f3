package datatype

import (
	"math/bits"

	"gompi/internal/mem"
	"gompi/internal/softfloat"
)

// In external32 every number is big-endian, without padding or alignment. Longs and wide characters
// are narrower there than in memory, and keep only their low bytes; long double is IEEE quad.

// ExternalSize returns the number of bytes that one item takes in external32.
func (t *Type) ExternalSize() int { return t.externalSize }

// PackExternal writes all the buffer's data to dst in external32.
func (b Buffer) PackExternal(dst mem.Addr) { b.convert(dst, packing) }

// UnpackExternal fills the buffer from external32 data at src.
func (b Buffer) UnpackExternal(src mem.Addr) { b.convert(src, unpacking) }

func (b Buffer) convert(external mem.Addr, d direction) {
	var c Cursor
	c.Reset(b)
	for scalar, count := range b.Type.Scalars(b.Count) {
		c.convert(external, scalar, count, d)
		external = external.Add(count * scalar.externalSize)
	}
}

// PackExternal writes the next count elements, which are of the given type as Scalars yields it, to
// dst in external32.
func (c *Cursor) PackExternal(dst mem.Addr, scalar *Type, count int) {
	c.convert(dst, scalar, count, packing)
}

// UnpackExternal is the inverse of PackExternal.
func (c *Cursor) UnpackExternal(src mem.Addr, scalar *Type, count int) {
	c.convert(src, scalar, count, unpacking)
}

func (c *Cursor) convert(external mem.Addr, scalar *Type, count int, d direction) {
	size := scalar.format.Size()
	width := size * scalar.externalSize / scalar.size // a complex element is two numbers
	for rest := count * scalar.size; rest > 0; {
		native, n := c.Next(rest)
		for rest -= n; n > 0; n -= size {
			if d == packing {
				toExternal(external, width, native, scalar.format)
			} else {
				fromExternal(native, scalar.format, external, width)
			}
			native, external = native.Add(size), external.Add(width)
		}
	}
}

func toExternal(dst mem.Addr, width int, src mem.Addr, format Format) {
	if format == FormatFloat80 {
		softfloat.Quad.Store(dst, softfloat.Extended.Load(src))
		src = dst
	}
	reverse(dst, src, width)
}

func fromExternal(dst mem.Addr, format Format, src mem.Addr, width int) {
	reverse(dst, src, width)
	switch {
	case format == FormatFloat80:
		softfloat.Extended.Store(dst, softfloat.Quad.Load(dst))
	case format == FormatInt64 && width == 4:
		*mem.At[int64](dst) = int64(*mem.At[int32](dst))
	case width < format.Size():
		clear(mem.Bytes(dst.Add(width), format.Size()-width))
	}
}

// reverse copies a number with its bytes in the opposite order. The two places may be one.
func reverse(dst, src mem.Addr, width int) {
	switch width {
	case 1:
		*mem.At[uint8](dst) = *mem.At[uint8](src)
	case 2:
		*mem.At[uint16](dst) = bits.ReverseBytes16(*mem.At[uint16](src))
	case 4:
		*mem.At[uint32](dst) = bits.ReverseBytes32(*mem.At[uint32](src))
	case 8:
		*mem.At[uint64](dst) = bits.ReverseBytes64(*mem.At[uint64](src))
	case 16:
		low, high := *mem.At[uint64](src), *mem.At[uint64](src + 8)
		*mem.At[uint64](dst), *mem.At[uint64](dst + 8) = bits.ReverseBytes64(high), bits.ReverseBytes64(low)
	}
}
