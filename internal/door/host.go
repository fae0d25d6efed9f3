package door

import "gompi/internal/mem"

// Words are the arguments of a service in C.
type Words [8]uintptr

// A hostState is struct host of capi/c/host.h, where each field is described.
type hostState struct {
	waiters   int32
	shared    int32
	current   mem.Addr
	suspended mem.Addr

	adoption mem.Addr

	park, unlock, relock uintptr

	stubs         mem.Addr
	report        mem.Addr
	checkMemory   uintptr
	goroutineSlot uintptr
	stress        mem.Addr

	queries        mem.Addr
	libraryVersion mem.Addr

	rank      int32
	launcher  int32
	pmixAbort mem.Addr
	environ   mem.Addr
	fabric    mem.Addr
	stacks    mem.Addr

	reenter, block, callOut, giveWay, spawn, join, atExit, settle, abort, find, invoke uintptr
}

var (
	host = new(hostState)
	// throughCgo calls a service from a goroutine. It is nil in a process without C.
	throughCgo func(service uintptr, args Words) uintptr
)

// Attach connects the package to the C half of the library, and turns the automatic collector off.
func Attach(state mem.Addr, cgo func(service uintptr, args Words) uintptr) {
	host, throughCgo = mem.At[hostState](state), cgo
	Use(new(libraryHost))
	stopCollector()
}

// AttachLibraries gives a Go program the services of the C half that load and call libfabric and libpmix.
func AttachLibraries(fabric mem.Addr, find, invoke uintptr, cgo func(service uintptr, args Words) uintptr) {
	host.fabric, host.find, host.invoke, throughCgo = fabric, find, invoke, cgo
}

//go:noinline
func callHost(service uintptr, args Words) uintptr {
	if behindDirectDoor() {
		return callOnThisStack(service, args)
	}
	return throughCgo(service, args)
}

// Fabric calls an entry of the table of libfabric's calls. The engine stays held.
func Fabric(entry int, args Words) int {
	return int(callHost(mem.Slice[uintptr](host.fabric, entry+1)[entry], args))
}

// Adoption calls an entry of the table in capi/c/adopt.c. Without a C program it returns 0.
func Adoption(entry int, args Words) int {
	if host.adoption == 0 {
		return 0
	}
	return int(callHost(mem.Slice[uintptr](host.adoption, entry+1)[entry], args))
}
