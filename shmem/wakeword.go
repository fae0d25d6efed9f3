package shmem

import (
	"math"
	"sync/atomic"
	"time"

	"gompi/internal/door"
)

// A WakeWord is a futex word on which a process sleeps until some other word of shared memory
// changes. The sleeper calls Arm, checks its condition once more, and calls Sleep. Whoever changes
// the condition then calls Wake.
//
// It is an event count, which is armed while it is odd. With a plain flag, one thread's Arm could
// hide from another thread that a Wake came in between.
type WakeWord struct{ count atomic.Uint32 }

// A Ticket is the count that Arm left in a wake-up word. It is never zero.
type Ticket uint32

// Arm asks to be woken.
func (b *WakeWord) Arm() Ticket { return Ticket(b.count.Or(1) | 1) }

// Armed reports whether the owner is asleep, or about to be.
func (b *WakeWord) Armed() bool { return b.count.Load()&1 != 0 }

// Woken reports whether Wake or Disarm has been called since Arm returned the ticket.
func (b *WakeWord) Woken(t Ticket) bool { return b.count.Load() != uint32(t) }

// Disarm undoes Arm. No other thread may be asleep on the word.
func (b *WakeWord) Disarm(t Ticket) { b.count.CompareAndSwap(uint32(t), uint32(t)+1) }

// Sleep returns when Woken is true, after the timeout, or on a signal. It releases the engine lock
// meanwhile.
func (b *WakeWord) Sleep(t Ticket, timeout time.Duration) { futexWait(&b.count, uint32(t), timeout) }

// Wake wakes the threads that sleep on the word. It costs one load if there are none.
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
