package profile

import (
	"math"
	"time"

	"gompi/internal/ticks"
	"gompi/shmem"
)

// An instant is one moment on both the processor's counter and the host's monotonic clock.
type instant struct {
	ticks ticks.Ticks
	clock time.Duration
}

// readClocks keeps the quickest of a few tries, since the thread may lose its CPU between two readings.
func readClocks() (best instant) {
	const tries = 5
	shortest := ticks.Ticks(math.MaxInt64)
	for range tries {
		before, clock := ticks.Now(), shmem.Now()
		if took := ticks.Now() - before; took < shortest {
			best, shortest = instant{before + took/2, clock}, took
		}
	}
	return best
}

// A rate is the nanoseconds in a tick.
type rate float64

func rateBetween(first, second instant) rate {
	return rate(second.clock-first.clock) / rate(max(second.ticks-first.ticks, 1))
}

func (r rate) duration(t ticks.Ticks) time.Duration { return time.Duration(r * rate(t)) }
