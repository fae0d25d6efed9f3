package door

import "gompi/internal/mem"

// unlocked counts the threads between Unlock and Relock.
var unlocked int

// Unlock releases the engine while the caller goes on, for a long copy or reduction. Until Relock the
// caller may only read and write memory that its operation owns. It must store no pointer and call
// nothing in this package, because another thread may be collecting garbage.
func Unlock() (token mem.Addr) {
	unlocked++
	return program.Unlock() //door:calls door.Host.Unlock
}

// Relock takes the engine again, given what Unlock returned.
func Relock(token mem.Addr) {
	program.Relock(token) //door:calls door.Host.Relock
	unlocked--
}

// AnyUnlocked reports whether some thread is between Unlock and Relock.
func AnyUnlocked() bool { return unlocked != 0 }

func (*libraryHost) Unlock() mem.Addr { return mem.Addr(callHost(host.unlock, Words{})) }
func (*libraryHost) Relock(mem.Addr)  { callHost(host.relock, Words{}) }

func (*noHost) Unlock() mem.Addr { return 0 }
func (*noHost) Relock(mem.Addr)  {}
