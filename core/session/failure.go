package session

import (
	"time"

	"gompi/core/errs"
	"gompi/internal/door"
	"gompi/shmem"
)

// This file starts and ends a rank of a job that outlives its ranks. One that fails before the end of
// MPI_Init still ends the job, since the others wait for it in the launcher's barriers.

// showLife lets the other ranks find out when this one fails.
func (r *Rank) showLife() error {
	if !r.Settings.FaultTolerance {
		return nil
	}
	if err := r.Messages.TolerateFailures(); err != nil {
		return errs.New(errs.Other, "fault tolerance needs a lock on the job's shared memory: %s", err.Error())
	}
	if r.endpoint != nil {
		r.Messages.Faults.Gossip(r.Comms.Job())
		r.Messages.Faults.Observe(r.watchNeighbors)
		r.watchNeighbors()
	}
	return nil
}

// watchNeighbors has the heartbeat cover this rank's neighbors on other hosts, so that somebody misses
// every lost rank. Each failure may bring new neighbors.
func (r *Rank) watchNeighbors() {
	for p := range r.Messages.Faults.Neighbors(r.Comms.Job()) {
		if _, here := r.Messages.Member(p); !here {
			r.endpoint.Link(int(p)).Watch()
		}
	}
}

func (r *Rank) declareExpendable() error {
	if !r.Settings.FaultTolerance || r.Launcher == nil {
		return nil
	}
	if err := r.Launcher.DeclareExpendable(); err != nil {
		return errs.New(errs.Other, "%s", err.Error())
	}
	return nil
}

// awaitSurvivors stands for the launcher's barrier, which would wait for the ranks that have failed.
func (r *Rank) awaitSurvivors() { r.Comms.World.AwaitSurvivors(1) }

// linger lets the last packets leave. A rank that misses one takes this one for failed, and exits later.
func (r *Rank) linger() {
	const least, most = 20 * time.Millisecond, time.Second
	for start := shmem.Now(); shmem.Now() < start+least || (r.endpoint.Busy() || !r.Messages.Drained()) && shmem.Now() < start+most; {
		if !r.Messages.Progress.Poll() {
			door.Pause(time.Millisecond)
		}
	}
}
