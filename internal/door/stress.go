package door

import "gompi/internal/mem"

// A place is where a call gives the collector a chance. The depth of the stack stands for the chain of
// calls behind the direct door that led there.
type place struct{ function, depth int }

var stress struct {
	most         int // collections at each place
	made         map[place]int
	whenReleased func()
}

// Stress starts the test mode in which the library collects at every chance: at each ordinary call, and
// wherever a call would release the engine to another thread. An object that only a frame behind the
// direct door holds is then freed and overwritten at once. To keep loops quick, each place collects at
// most so many times. With 0 it does nothing.
func Stress(most int) {
	if most == 0 {
		return
	}
	stress.most, stress.made = most, map[place]int{}
	stress.whenReleased = func() {
		// The latest suspension is that of the call which has just released the engine, or a later one's.
		frame := mem.At[suspension](host.suspended).frame
		collectAt(place{mem.At[Frame](frame).Function(), int(frame - host.suspended)})
	}
	host.stress = mem.Of(&stress.whenReleased)
	program.GiveWay() // from which on C pretends that a thread is waiting
}

func collectAt(p place) {
	if stress.made[p] < stress.most {
		stress.made[p]++
		collectHeapOf(heapBytes(used))
	}
}
