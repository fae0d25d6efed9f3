//go:build go1.26 && !go1.27 && !race

package door

import "gompi/internal/mem"

// What C calls, kept here for the collector to see.
var (
	stubs  []func(*Frame) error
	failed func(*Frame) Outcome
)

// OpenDirect opens the direct door, which is in capi/c/direct.h. It leads to the stub with the
// frame's function's number, and then, if that fails, to report.
func OpenDirect(byFunction []func(*Frame) error, report func(*Frame) Outcome) {
	stubs, failed = byFunction, report
	host.goroutineSlot = goroutineSlot()
	host.stubs, host.report = mem.Of(&stubs[0]), *mem.At[mem.Addr](mem.Of(&failed))
}

// goroutineSlot returns where in thread-local storage a shared library's runtime keeps its g.
func goroutineSlot() uintptr

// behindDirectDoor reports whether the caller runs on its thread's g0.
func behindDirectDoor() bool

// callOnThisStack calls a service in C from behind the direct door.
func callOnThisStack(service uintptr, args Words) uintptr
