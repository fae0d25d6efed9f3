package mpi

import (
	"time"

	"gompi/internal/door"
)

// While one goroutine polls for a rank, the others that wait for messages are parked on channels, where
// they use no thread.

// Park does not spin, since a goroutine is cheap to wake.
func (h *host) Park(p *door.Parking, _, _ int, timeout time.Duration) {
	if timeout == 0 {
		toGoroutines := h.othersNeedProcessor()
		h.outside(func() { yield(toGoroutines) })
		return
	}
	o := h.current
	o.rank.unwindIfEnded()
	due, canceled, token := alarmWithin(timeout), o.canceled, h.Unlock()
	woken := false
	select {
	case <-p.Ready:
		woken = true
	case <-due:
	case <-canceled:
	}
	if h.Relock(token); len(p.Ready) > 0 { // Unpark came just too late
		<-p.Ready
		woken = true
	}
	if woken {
		h.woken--
	}
	o.rank.unwindIfEnded()
}

func (h *host) Unpark(p *door.Parking) {
	h.woken++
	p.Ready <- struct{}{}
}

// alarms has the alarms that are set, by their period.
var alarms = map[time.Duration]chan struct{}{}

// alarmWithin returns a channel that is closed after the timeout, or sooner. It is not one of the
// runtime's timers, since any of those counts as a sign that the program may yet go on.
func alarmWithin(timeout time.Duration) <-chan struct{} {
	if alarms[timeout] == nil {
		alarms[timeout] = make(chan struct{})
		go ringAfter(timeout)
	}
	return alarms[timeout]
}

func ringAfter(timeout time.Duration) {
	door.Pause(timeout)
	locked(func() {
		close(alarms[timeout])
		delete(alarms, timeout)
	})
}
