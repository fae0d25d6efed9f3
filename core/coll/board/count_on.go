//go:build countaccesses

package board

import "gompi/internal/mem"

const read, write = false, true

// An Access is one load or store of a stretch of memory by a collective.
type Access struct {
	Rank  int // that made it
	Addr  mem.Addr
	Size  int
	Write bool
	Flag  bool // the memory is a cell or another part of a slot before its area
	// Slot is the rank whose slot holds the memory, and Offset is the place in the board. Outside the slots, Slot is -1.
	Slot, Offset int
}

// Observe is told of every access, on the thread of the rank that makes it. It exists only under the build
// tag countaccesses, with which the tests count what each algorithm costs on a described machine.
var Observe = func(Access) {}

func (b *Board) count(addr mem.Addr, size int, write bool) {
	a := Access{Rank: b.me, Addr: addr, Size: size, Write: write, Slot: -1, Offset: int(addr - b.block.Addr)}
	if a.Offset >= b.slotOffset(0) && a.Offset < b.slotOffset(len(b.slots)) {
		a.Slot = (a.Offset - b.slotOffset(0)) / b.slotSize()
		a.Flag = a.Offset-b.slotOffset(a.Slot) < mem.SizeOf[slot]()
	}
	Observe(a)
}
