package progress

import "time"

// A Meter measures the time that is spent in polls and sleeps which move nothing. It takes the
// source's place, so an engine without one pays nothing; it reads the clock, so the direct door
// must be closed.
type Meter struct {
	Source
	loop  *Loop
	idle  time.Duration
	since time.Time // the last poll, if that was in vain
}

// NewMeter starts measuring.
func (l *Loop) NewMeter() *Meter {
	m := &Meter{Source: l.Source, loop: l}
	l.Source = m
	return m
}

// Poll runs the jobs too, in order to know whether they moved.
func (m *Meter) Poll() bool {
	return m.measure(func() bool {
		moved := m.Source.Poll()
		return m.loop.runJobs() || moved
	})
}

// Unstall is for the engine.
func (m *Meter) Unstall() bool { return m.measure(m.Source.Unstall) }

// measure counts a try that moves nothing as waiting, with the time until the next.
func (m *Meter) measure(try func() bool) bool {
	now := time.Now()
	m.pauseAt(now)
	moved := try()
	if !moved {
		m.since = now
	}
	return moved
}

// Pause ends a stretch of waiting, and returns the sum of them all.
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
