package tolerance

import "gompi/internal/door"

// ABIs is a set of application binary interfaces.
type ABIs uint8

// The ABIs, and their usual sets.
const (
	Standard ABIs = 1 << iota
	MPICH
	OpenMPI

	vendors    = MPICH | OpenMPI
	everywhere = Standard | vendors
)

// A process loads one ABI, so these belong to it and not to a rank.
var (
	// Current is the ABI that the program was built for.
	Current = Standard
	// Observer, if set, hears of each tolerated use, behind the ordinary door.
	Observer func(*Habit)
)

// A Habit is one way to break the rules.
type Habit struct {
	on ABIs
	// Use says what the program does, and Outcome what it gets where that is tolerated.
	Use, Outcome string
}

// habits has the rows of table.go, in order.
var habits []*Habit

func habit(on ABIs, use, outcome string) *Habit {
	habits = append(habits, &Habit{on, use, outcome})
	return habits[len(habits)-1]
}

// Applies reports whether the program's ABI tolerates the habit.
func (h *Habit) Applies() bool { return h.on&Current != 0 }

// Tolerated is Applies for a call that shows the habit, which the observer then hears of.
// It works behind either door.
//
//go:noinline
func (h *Habit) Tolerated() bool {
	if h.Applies() && Observer != nil {
		door.Ordinary(func() { Observer(h) })
	}
	return h.Applies()
}
