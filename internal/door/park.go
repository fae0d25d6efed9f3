package door

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// A Parking is where one thread waits for another of the same process. Each host uses one of its fields.
type Parking struct {
	state atomic.Uint32
	// Ready has room for one value, which Unpark sends.
	Ready chan struct{}
}

// The states of a Parking in a C program. gompi_park in capi/c/lock.c sets the last.
const (
	parked = iota
	unparked
	asleep
)

// NewParking returns a Parking, which can be used any number of times.
func NewParking() (p *Parking) {
	Ordinary(func() { p = &Parking{Ready: make(chan struct{}, 1)} })
	return p
}

// Park releases the engine until Unpark is called or the timeout has passed. It may return early. A host
// whose sleep is a system call first spins for so many turns, and then yields the CPU so many times.
// A timeout of 0 ends the wait after those.
func Park(p *Parking, spins, yields int, timeout time.Duration) {
	program.Park(p, spins, yields, timeout) //door:calls door.Host.Park
}

// Unpark ends a Park that has begun.
func Unpark(p *Parking) {
	program.Unpark(p) //door:calls door.Host.Unpark
}

func (*libraryHost) Park(p *Parking, spins, yields int, timeout time.Duration) {
	p.state.Store(parked)
	callHost(host.park, Words{uintptr(mem.Of(&p.state)), uintptr(spins), uintptr(yields), uintptr(timeout)})
}

func (*libraryHost) Unpark(p *Parking) {
	const futexWakePrivate = 129
	if p.state.Swap(unparked) == asleep {
		_, _, _ = unix.RawSyscall6(unix.SYS_FUTEX, uintptr(mem.Of(&p.state)), futexWakePrivate, 1, 0, 0, 0)
	}
}

// With no host a rank has one thread, which has nobody to wait for.

func (*noHost) Park(*Parking, int, int, time.Duration) { YieldCPU() }
func (*noHost) Unpark(*Parking)                        {}
