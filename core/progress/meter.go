package progress

import "time"

// A Meter measures how long a rank waits: the time spent in polls and sleeps that move nothing. It
// wraps the loop's source, so a loop without a meter pays nothing. It reads Go's clock, so the
// direct door must be closed while it is in use.
type Meter struct {
	Source
	loop  *Loop
	idle  time.Duration
	since time.Time // when the last poll began, if that moved nothing
}

// NewMeter starts measuring.
func (l *Loop) NewMeter() *Meter {
	m := &Meter{Source: l.Source, loop: l}
	l.Source = m
	return m
}

// Poll implements Source. It runs the jobs too, in order to know whether they moved.
func (m *Meter) Poll() bool {
	return m.measure(func() bool {
		moved := m.Source.Poll()
		return m.loop.runJobs() || moved
	})
}

// Unstall implements Source.
func (m *Meter) Unstall() bool { return m.measure(m.Source.Unstall) }

// measure runs try. If that moves nothing, the time until the next try counts as waiting.
func (m *Meter) measure(try func() bool) bool {
	now := time.Now()
	m.pauseAt(now)
	moved := try()
	if !moved {
		m.since = now
	}
	return moved
}

// Pause ends the current stretch of waiting, and returns the total so far.
func (m *Meter) Pause() time.Duration {
	if !m.since.IsZero() {
		m.pauseAt(time.Now())
	}
	return m.idle
}

func (m *Meter) pauseAt(now time.Time) {
	if !m.since.IsZero() {
		m.idle, m.since = m.idle+now.Sub(m.since), time.Time{}
	}
}
