//go:build !(amd64 && go1.26 && !go1.28 && !race)

package door

// HasDirect says that this build lacks the direct door. The door rests on details of the runtime, and
// exists only for the processors and releases of Go that it was tested on.
const HasDirect = false

// OpenDirect does nothing.
func OpenDirect([]func(*Frame) error, func(*Frame) Outcome) {}

// OpenToChildren does nothing either.
func OpenToChildren([]func(*Frame) error) {}

func behindDirectDoor() bool { return false }

func callOnThisStack(uintptr, Words) uintptr { panic("there is no direct door") }
