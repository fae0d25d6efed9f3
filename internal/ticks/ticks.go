package ticks

// Ticks is a reading of the counter, or a difference of two. The counter runs at a constant rate,
// which a user finds by comparing it with a clock.
type Ticks int64

// Now reads the counter. It is not ordered with the instructions round it, so it may be off by some nanoseconds.
func Now() Ticks
