package door

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// A Host is what the program around the engine gives it: a lock, threads, sleep and an end to the
// job. The C library is one host, and package mpi, in a Go program, is the other.
//
// A host takes its lock before it calls the engine, and counts the threads that wait for the lock in
// Waiters. It keeps every buffer alive and in place until the operation on it is complete. Each method
// does what the function of the same name in this package describes.
type Host interface {
	Block(trap, a1, a2, a3, a4, a5, a6 uintptr) (uintptr, unix.Errno)
	GiveWay()
	Yield()
	Park(p *Parking, spins, yields int, timeout time.Duration)
	Unpark(p *Parking)
	Unlock() (token mem.Addr)
	Relock(token mem.Addr)
	ThreadID() int
	// Spawn returns a function that joins the new thread.
	Spawn(body func()) (join func(), errno unix.Errno)
	AtSuccessfulExit(body func())
	Environ() []string
	Settle(rank, launcher int, pmixAbort mem.Addr)
	Abort(status int, message string)
}

var program Host = new(noHost)

// Use makes h the host of every rank in the process. It is called once, before any rank starts.
func Use(h Host) { program = h }

// Waiters returns the word in which the host counts the threads that wait for the engine.
func Waiters() *int32 { return &host.waiters }

// noHost serves tests in which each rank has one goroutine, and so needs no lock.
type noHost struct{}

func (*noHost) Block(trap, a1, a2, a3, a4, a5, a6 uintptr) (uintptr, unix.Errno) {
	r, _, errno := unix.Syscall6(trap, a1, a2, a3, a4, a5, a6)
	return r, errno
}

func (*noHost) GiveWay()                          {}
func (*noHost) Yield()                            { YieldCPU() }
func (*noHost) ThreadID() int                     { return unix.Gettid() }
func (*noHost) Spawn(func()) (func(), unix.Errno) { return nil, unix.ENOSYS }
func (*noHost) AtSuccessfulExit(func())           {}
func (*noHost) Environ() []string                 { return os.Environ() }
func (*noHost) Settle(int, int, mem.Addr)         {}
func (*noHost) Abort(_ int, message string)       { panic(message) }

// YieldCPU is sched_yield, for hosts.
func YieldCPU() { _, _, _ = unix.RawSyscall6(unix.SYS_SCHED_YIELD, 0, 0, 0, 0, 0, 0) }
