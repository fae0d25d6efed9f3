package door

import "gompi/internal/mem"

// An Access is what a call does with some of the program's memory.
type Access uintptr

// The kinds of access. What is sent counts as initialized from then on.
const (
	Writes Access = iota
	Reads
	SendsBytes   // which need not all be initialized, as in padding or behind a string's end
	SendsNumbers // which must be
)

// HasMemoryChecker reports whether the program runs under AddressSanitizer or valgrind's memcheck.
func HasMemoryChecker() bool { return host.checkMemory != 0 }

// IgnoreMemoryChecker makes the library behave as if there were none.
func IgnoreMemoryChecker() { host.checkMemory = 0 }

// CheckMemory has the memory checker, if there is one, report an access that is not allowed as a
// fault of the current call.
func CheckMemory(start mem.Addr, size int, how Access) {
	if HasMemoryChecker() {
		checkMemory(start, size, how)
	}
}

//go:noinline
func checkMemory(start mem.Addr, size int, how Access) {
	if start != 0 && size > 0 {
		callHost(host.checkMemory, Words{uintptr(start), uintptr(size), uintptr(how)})
	}
}
