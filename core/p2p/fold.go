package p2p

import (
	"math/bits"

	"gompi/core/op"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A Fold makes a receive combine the message with a vector as it leaves the ring, instead of
// copying it. The receive's buffer must be in one piece.
type Fold struct {
	Kernel op.Kernel
	// Width is the size of the kernel's elements, a power of two.
	Width int
	// Other is the other operand, which may be the receive's buffer.
	Other mem.Addr
	// OtherFirst makes Other the left operand, and the message the right.
	OtherFirst bool
}

// apply leaves at dst the fold of size bytes of a message, which are so far into it.
func (f *Fold) apply(dst, payload mem.Addr, offset, size int) {
	left, right := payload, f.Other.Add(offset)
	if f.OtherFirst {
		left, right = right, left
	}
	f.Kernel.Apply(dst.Add(offset), left, right, size>>bits.TrailingZeros(uint(f.Width)))
}

// take consumes a whole message from a ring, into dst.
func (f *Fold) take(r *shmem.Receiver, cell *shmem.Cell, dst mem.Addr) {
	f.apply(dst, r.Payload(cell), 0, cell.Size())
	r.Consume(cell)
}
