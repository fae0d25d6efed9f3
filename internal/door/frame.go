package door

import (
	"slices"

	"gompi/internal/mem"
)

// A Frame is one call of an MPI function: struct frame of capi/c/host.h, on the caller's C stack.
type Frame struct {
	function uint16
	large    bool
	count    uint8

	// What C passes to the program's error handler, if the outcome has CallHandler.
	Code    int32
	Handler mem.Addr
	Object  int

	Args [13]int

	// Failure is the error that a stub returned through the direct door.
	Failure error
}

// An Outcome is what a door returns to C: the function's result, and perhaps a flag.
type Outcome uint64

// CallHandler asks C to call the frame's error handler, once it has released the engine.
const CallHandler Outcome = 1 << 32

// Function returns the number that the generator gave to the function.
func (f *Frame) Function() int { return int(f.function) }

// Large reports whether the function was called in its _c form.
func (f *Frame) Large() bool { return f.large }

// frameNames reports whether there is a frame at an address, with handle among its arguments.
func frameNames(at mem.Addr, handle int) bool {
	if at == 0 {
		return false
	}
	f := mem.At[Frame](at)
	return slices.Contains(f.Args[:f.count], handle)
}

// Current returns the call that holds the engine.
func Current() *Frame { return mem.At[Frame](host.current) }

// A suspension is a call that has released the engine: struct suspension of capi/c/host.h.
type suspension struct{ next, _, frame mem.Addr }

// suspendedCallNames reports whether some suspended call has handle among its arguments.
func suspendedCallNames(handle int) bool {
	for at := host.suspended; at != 0; at = mem.At[suspension](at).next {
		if frameNames(mem.At[suspension](at).frame, handle) {
			return true
		}
	}
	return false
}

// AnySuspended reports whether another call is under way, on another thread or round a callback.
func AnySuspended() bool { return host.suspended != 0 }
