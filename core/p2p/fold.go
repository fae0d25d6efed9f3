package p2p

import (
	"math/bits"

	"gompi/core/op"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A Fold makes a receive apply a reduction to the message and another vector as the data arrive,
// which saves a copy. The receive's buffer gets the result, and must be contiguous.
type Fold struct {
	Kernel op.Kernel
	// Width is the size of the kernel's elements, a power of two.
	Width int
	// Other is the other operand, which may be the receive's buffer.
	Other mem.Addr
	// OtherFirst makes Other the left operand, and the message the right.
	OtherFirst bool
}

// apply reduces the size bytes at payload, which are offset bytes into the message, into the buffer
// at dst.
func (f *Fold) apply(dst, payload mem.Addr, offset, size int) {
	left, right := payload, f.Other.Add(offset)
	if f.OtherFirst {
		left, right = right, left
	}
	f.Kernel.Apply(dst.Add(offset), left, right, size>>bits.TrailingZeros(uint(f.Width)))
}

// take reduces a short message from a ring into dst, and consumes it.
func (f *Fold) take(r *shmem.Receiver, cell *shmem.Cell, dst mem.Addr) {
	f.apply(dst, r.Payload(cell), 0, cell.Size())
	r.Consume(cell)
}
