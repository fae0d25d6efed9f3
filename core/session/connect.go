package session

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/internal/door"
)

// An Endpoint is the arguments of MPI_Comm_accept and MPI_Comm_connect that matter only at the root.
type Endpoint func() (port string, hints *info.Info, err error)

// Accept returns an intercommunicator with the next group that connects to the root's port.
func (r *Rank) Accept(c *comm.Comm, root int, at Endpoint) (*comm.Comm, error) {
	if err := r.needOneHost(); err != nil {
		return nil, err
	}
	return c.Connect(root, func(mine comm.Introduction) (theirs comm.Introduction, err error) {
		port, _, err := at()
		if err != nil {
			return theirs, err
		}
		return r.Ports.Accept(port, mine)
	})
}

// Connect returns an intercommunicator with the group that accepts at a port.
func (r *Rank) Connect(c *comm.Comm, root int, to Endpoint) (*comm.Comm, error) {
	if err := r.needOneHost(); err != nil {
		return nil, err
	}
	return c.Connect(root, func(mine comm.Introduction) (theirs comm.Introduction, err error) {
		port, hints, err := to()
		if err != nil {
			return theirs, err
		}
		seconds := float64(r.Settings.ConnectTimeout)
		if text, given := hints.Get("timeout"); given {
			if seconds, err = strconv.ParseFloat(text, 64); err != nil || !(seconds >= 0 && seconds < 1e9) {
				return theirs, errs.New(errs.InfoValue, "the info key timeout is %q; it must be a number of seconds", text)
			}
		}
		return r.Ports.Connect(port, time.Duration(seconds*float64(time.Second)), mine)
	})
}

// Join returns an intercommunicator with the process at the other end of a socket, or nil if that
// process is out of reach.
func (r *Rank) Join(fd int) (*comm.Comm, error) {
	if err := r.needOneHost(); err != nil {
		return nil, err
	}
	reached := true
	c, err := r.Comms.Self.Connect(0, func(mine comm.Introduction) (theirs comm.Introduction, err error) {
		theirs, near, err := r.Ports.Join(fd, mine)
		if err == nil && !near {
			reached, err = false, errors.ErrUnsupported
		}
		return theirs, err
	})
	if !reached {
		return nil, nil
	}
	return c, err
}

// peerFailed ends the job when a process that is still connected to it has failed, as the failure of
// one of its own ranks would. Waiting for that process would never end.
func (r *Rank) peerFailed(proc group.Proc) {
	for c := range r.Comms.Live() {
		if c.Group.Contains(proc) || c.Peers.Contains(proc) {
			a := r.Messages.AddressOf(proc)
			door.Abort(1, fmt.Sprintf("rank %d (pid %d) of a connected job ended without calling MPI_Finalize or MPI_Comm_disconnect",
				a.Rank, a.PID))
		}
	}
}

// leaveOtherJobs is the part of the last finalization that concerns them.
func (r *Rank) leaveOtherJobs() {
	r.Ports.CloseAll()
	r.Messages.SetDone(true)
	r.dismissSpawner()
}
