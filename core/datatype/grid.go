package datatype

import "gompi/internal/mem"

// A grid is a copy of rows > 0 rows of count > 0 blocks each. Small blocks go through registers,
// because a call for each would cost more than its bytes.
type grid struct {
	dst, src          side
	size, count, rows int
}

// A side is where a grid's first block lies, and how far apart its blocks and its rows are.
type side struct {
	addr              mem.Addr
	stride, rowStride int
}

// copyStrided copies a grid of one row.
func copyStrided(dst mem.Addr, dstStride int, src mem.Addr, srcStride, size, count int) {
	if size > 0 && count > 0 {
		g := grid{side{dst, dstStride, 0}, side{src, srcStride, 0}, size, count, 1}
		g.copy()
	}
}

func (g *grid) copyPortably() {
	for row := range g.rows {
		dst, src := g.dst.addr.Add(row*g.dst.rowStride), g.src.addr.Add(row*g.src.rowStride)
		switch size := g.size; {
		case size == 4:
			copyWords[uint32](dst, src, g)
		case size == 8:
			copyWords[uint64](dst, src, g)
		case size == 16:
			copyWords[[16]byte](dst, src, g)
		case 4 < size && size < 8:
			copyEnds[uint32](dst, src, size-4, g)
		case 8 < size && size < 16:
			copyEnds[uint64](dst, src, size-8, g)
		case 16 < size && size <= 32:
			copyEnds[[16]byte](dst, src, size-16, g)
		default:
			for i := range g.count {
				mem.Copy(dst.Add(i*g.dst.stride), src.Add(i*g.src.stride), size)
			}
		}
	}
}

// copyWords copies a row whose blocks are one W each.
func copyWords[W any](dst, src mem.Addr, g *grid) {
	for count, dstStride, srcStride := g.count, g.dst.stride, g.src.stride; count > 0; count-- {
		*mem.At[W](dst) = *mem.At[W](src)
		dst, src = dst.Add(dstStride), src.Add(srcStride)
	}
}

// copyEnds copies a row whose blocks two overlapping Ws cover, the second of them at offset tail.
func copyEnds[W any](dst, src mem.Addr, tail int, g *grid) {
	for count, dstStride, srcStride := g.count, g.dst.stride, g.src.stride; count > 0; count-- {
		*mem.At[W](dst), *mem.At[W](dst.Add(tail)) = *mem.At[W](src), *mem.At[W](src.Add(tail))
		dst, src = dst.Add(dstStride), src.Add(srcStride)
	}
}
