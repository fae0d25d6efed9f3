//go:build !(amd64 && go1.26 && !go1.27 && !race)

package door

// OpenDirect does nothing: the direct door rests on details of the runtime, and exists only for the
// processors and releases of Go that it was tested on.
func OpenDirect([]func(*Frame) error, func(*Frame) Outcome) {}

// OpenToChildren does nothing either.
func OpenToChildren([]func(*Frame) error) {}

func behindDirectDoor() bool { return false }

func callOnThisStack(uintptr, Words) uintptr { panic("there is no direct door") }
