//go:build go1.26 && !go1.28 && !race

package door

import "gompi/internal/mem"

// HasDirect says that this build has the direct door. Before the constraint above admits a new release
// of Go, check the list in docs/doors.md against its source.
const HasDirect = true

// What C calls, kept here for the collector to see.
var (
	stubs, queries []func(*Frame) error
	failed         func(*Frame) Outcome
)

// OpenDirect opens the direct door, which is in capi/c/direct.h. It leads to the stub with the
// frame's function's number, and then, if that fails, to report.
func OpenDirect(byFunction []func(*Frame) error, report func(*Frame) Outcome) {
	stubs, failed = byFunction, report
	host.goroutineSlot = goroutineSlot()
	host.stubs, host.report = mem.Of(&stubs[0]), *mem.At[mem.Addr](mem.Of(&failed))
}

// OpenToChildren names the stubs that a forked child may call, by function. They run as behind the
// direct door, but cannot leave it.
func OpenToChildren(byFunction []func(*Frame) error) {
	queries = byFunction
	host.goroutineSlot, host.queries = goroutineSlot(), mem.Of(&queries[0])
}

// goroutineSlot returns where in thread-local storage a shared library's runtime keeps its g.
func goroutineSlot() uintptr

// behindDirectDoor reports whether the caller runs on its thread's g0.
func behindDirectDoor() bool

// callOnThisStack calls a service in C from behind the direct door.
func callOnThisStack(service uintptr, args Words) uintptr
