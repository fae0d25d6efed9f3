package binding

import (
	"sync"

	"gompi/core/check"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/mem"
)

var _ check.Memory = host{}

// blockFinder returns a function of launch/heap/heap.c, or 0 unless mpiexec has preloaded that.
var blockFinder = sync.OnceValue(func() mem.Addr {
	function, _ := door.Find("", "gompi_block_at")
	return function
})

func (host) BlockAt(addr int) check.Block {
	if blockFinder() == 0 {
		return check.Block{}
	}
	return *mem.At[check.Block](door.Invoke(blockFinder(), mem.Addr(addr)))
}

func (host) StackPointer() int { return int(mem.Of(door.Current())) }

func (host) Frames() (frames []diag.FrameState) {
	for _, state := range door.Unwind().States() {
		frames = append(frames, diag.FrameState(state))
	}
	return frames
}
