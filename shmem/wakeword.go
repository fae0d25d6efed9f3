package shmem

import (
	"math"
	"sync/atomic"
	"time"

	"gompi/internal/door"
)

// A WakeWord wakes a process that sleeps until some word of shared memory changes. The sleeper arms
// it, looks at its words once more, and sleeps; whoever changes such a word then rings it.
//
// The bell counts up, and is armed while the count is odd. A plain flag would let one thread's
// arming hide from another thread that the bell rang in between.
type WakeWord struct{ count atomic.Uint32 }

// A Ticket names one arming of a bell. It is never zero.
type Ticket uint32

// Arm asks to be woken.
func (b *WakeWord) Arm() Ticket { return Ticket(b.count.Or(1) | 1) }

// Armed reports whether the owner is asleep, or about to be.
func (b *WakeWord) Armed() bool { return b.count.Load()&1 != 0 }

// Woken reports whether the bell has rung, or was disarmed, since it gave out the ticket.
func (b *WakeWord) Woken(t Ticket) bool { return b.count.Load() != uint32(t) }

// Disarm withdraws the ticket. No other thread may be asleep on it.
func (b *WakeWord) Disarm(t Ticket) { b.count.CompareAndSwap(uint32(t), uint32(t)+1) }

// Sleep returns when the bell has rung since it gave out the ticket, after the timeout, or on a
// signal. Other threads may use the engine meanwhile.
func (b *WakeWord) Sleep(t Ticket, timeout time.Duration) { futexWait(&b.count, uint32(t), timeout) }

// Ring wakes the owner's sleeping threads. It is one load if there are none.
func (b *WakeWord) Wake() {
	if b.Armed() {
		b.wakeSlow()
	}
}

//go:noinline
func (b *WakeWord) wakeSlow() {
	if count := b.count.Load(); count&1 != 0 && b.count.CompareAndSwap(count, count+1) {
		futexWake(&b.count, math.MaxInt32)
	}
}

// Yield offers the processor to another process.
func Yield() { door.Yield() }
