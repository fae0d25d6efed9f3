package session

import (
	"fmt"
	"time"

	"gompi/core/errs"
	"gompi/fabric"
	"gompi/internal/door"
	"gompi/shmem"
)

// A heartbeat is the thread that answers other hosts while the program computes, so that silence
// means a lost peer and nothing else.
type heartbeat struct {
	thread  *door.Thread
	alarm   shmem.WakeWord
	stopped bool
}

func (r *Rank) joinNetwork(endpoint *fabric.Endpoint) {
	r.endpoint = endpoint
	timeout := time.Duration(r.Settings.PeerTimeout) * time.Second
	h := new(heartbeat)
	pause := func(d time.Duration) {
		h.alarm.Sleep(h.alarm.Arm(), d)
		// One poll takes only a few packets, and every peer may be asking for a sign.
		for more := true; more; more = more && !door.Wanted() {
			var moved bool
			if moved, more = r.Messages.PollNetwork(); moved {
				r.Messages.Progress.Signal()
			}
		}
	}
	thread, errno := door.Spawn(func() {
		for next := shmem.Now(); !h.stopped; {
			pause(fabric.TickInterval)
			if r.OnHeartbeat != nil {
				r.OnHeartbeat(func() { pause(time.Millisecond) })
			}
			if now := shmem.Now(); timeout > 0 && now >= next {
				next = now + fabric.TickInterval
				r.endpoint.Tick(timeout)
			}
		}
	})
	if errno != 0 {
		door.Abort(1, fmt.Sprintf("cannot start the thread that watches other hosts: %v; raise `ulimit -u`", errno))
	}
	h.thread, r.heartbeat = thread, h
}

// leaveNetwork returns when every rank of a job that spans hosts has called it. A provider sends only while it is
// polled, and says nothing of when data have arrived, so no rank may exit before that.
func (r *Rank) leaveNetwork() error {
	h, spans, tolerant := r.heartbeat, r.Messages.Spans(), r.Settings.FaultTolerance
	r.leftNetwork = true
	linked := r.Messages.SayGoodbye(r.connected)
	if spans && tolerant {
		r.awaitSurvivors()
	}
	h.stopped = true
	h.alarm.Wake()
	h.thread.Join()
	r.endpoint.Leave()
	if linked || spans && tolerant {
		r.linger()
	}
	if !spans || tolerant {
		return nil
	}
	wait := r.Messages.Progress.Waiter()
	if err := r.Launcher.BarrierWhile(wait.Step); err != nil {
		return errs.New(errs.Other, "%s", err.Error())
	}
	return nil
}
