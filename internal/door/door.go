package door

import (
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// Ordinary runs f where all of Go's runtime may be used. The engine stays held.
//
//go:noinline
func Ordinary(f func()) {
	if behindDirectDoor() {
		reenter(&f)
		return
	}
	f()
}

// Block makes a system call that may sleep, with the engine released for other threads.
//
//go:noinline
func Block(trap, a1, a2, a3, a4, a5, a6 uintptr) (uintptr, unix.Errno) {
	return program.Block(trap, a1, a2, a3, a4, a5, a6)
}

// Yield offers the processor to other processes, and in a Go program to other goroutines. The engine
// stays held.
func Yield() {
	program.Yield() //door:calls door.Host.Yield
}

// Pause is time.Sleep without the runtime's timers; see package descriptor. The engine stays held.
func Pause(d time.Duration) {
	for rest := unix.NsecToTimespec(int64(d)); errors.Is(unix.Nanosleep(&rest, &rest), unix.EINTR); {
	}
}

// Call calls one of the program's functions, with the engine released, so that it may call MPI.
// An argument must not point into Go's stack, which may move meanwhile.
func Call(function mem.Addr, a0, a1, a2, a3, a4, a5, a6 uintptr) int {
	return int(int32(callHost(host.callOut, Words{uintptr(function), a0, a1, a2, a3, a4, a5, a6})))
}

// Wanted reports whether another thread is waiting for the engine.
func Wanted() bool { return atomic.LoadInt32(&host.waiters) != 0 }

// GiveWay lets the threads that are waiting for the engine have it first.
func GiveWay() {
	if Wanted() {
		program.GiveWay() //door:calls door.Host.GiveWay
	}
}

// Shared reports whether more than one thread has used the engine. Until then its lock is free of
// charge; nobody has to switch it on.
func Shared() bool { return atomic.LoadInt32(&host.shared) != 0 }

// Share makes Shared true. A host in Go calls it; the C library sets the word itself.
func Share() { atomic.StoreInt32(&host.shared, 1) }
