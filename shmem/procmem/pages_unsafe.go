package procmem

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// Resident sets the lowest bit of a byte for each page of s that is in memory.
func Resident(s Span, pages []byte) bool {
	_, _, errno := unix.RawSyscall(unix.SYS_MINCORE, uintptr(s.Start), uintptr(s.Size()), uintptr(unsafe.Pointer(&pages[0])))
	return errno == 0
}

// HasPolicy reports whether the program has chosen the NUMA nodes of the mapping at an address, or
// for 0 of all that the thread allocates.
func HasPolicy(addr mem.Addr) bool {
	const ofAddress = 2
	var mode int32
	flags := uintptr(0)
	if addr != 0 {
		flags = ofAddress
	}
	_, _, _ = unix.RawSyscall6(unix.SYS_GET_MEMPOLICY, uintptr(unsafe.Pointer(&mode)), 0, 0, uintptr(addr), flags, 0)
	return mode != 0
}

// NodeOf returns the NUMA node of the page at an address, or a negative number if there is no page.
func NodeOf(addr mem.Addr) int {
	node := int32(-1)
	_, _, _ = unix.RawSyscall6(unix.SYS_MOVE_PAGES, 0, 1, uintptr(unsafe.Pointer(&addr)), 0, uintptr(unsafe.Pointer(&node)), 0)
	return int(node)
}
