package progress

import "gompi/internal/ticks"

// A Meter measures the time that a rank waits: that of the polls which move nothing, and of the
// pauses and sleeps after them. It takes the source's place, so a loop without one pays nothing.
type Meter struct {
	Source
	loop     *Loop
	observer WaitObserver
	waited   ticks.Ticks
	since    ticks.Ticks // when the last poll was found to be in vain, or 0
}

// A WaitObserver is told each time that a rank starts to wait.
type WaitObserver interface{ WaitBegins() }

// NewMeter starts measuring.
func (l *Loop) NewMeter(observer WaitObserver) *Meter {
	m := &Meter{Source: l.Source, loop: l, observer: observer}
	l.Source = m
	return m
}

// Poll implements Source. It runs the jobs too, in order to know whether they moved.
func (m *Meter) Poll() bool {
	m.beforeTry()
	moved := m.Source.Poll() //door:calls p2p\.\(\*Endpoint\)\.Poll$
	return m.afterTry(m.loop.first != nil && m.loop.runJobs() || moved)
}

// Unstall implements Source.
func (m *Meter) Unstall() bool {
	m.beforeTry()
	return m.afterTry(m.Source.Unstall()) //door:calls p2p\.\(\*Endpoint\)\.Unstall$
}

// beforeTry counts the wait so far, since the try may turn out to be a long copy.
func (m *Meter) beforeTry() {
	if m.since != 0 {
		now := ticks.Now()
		m.waited, m.since = m.waited+now-m.since, now
	}
}

func (m *Meter) afterTry(moved bool) bool {
	if moved {
		m.since = 0
	} else if m.since == 0 {
		m.since = ticks.Now()
		m.observer.WaitBegins() //door:calls progress.WaitObserver.WaitBegins
	}
	return moved
}

// Pause ends any wait that is under way, and returns the sum of all waits.
func (m *Meter) Pause(now ticks.Ticks) ticks.Ticks {
	if m.since != 0 {
		m.waited, m.since = m.waited+now-m.since, 0
	}
	return m.waited
}
