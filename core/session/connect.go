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
	"gompi/core/port"
	"gompi/internal/door"
	"gompi/internal/inet"
)

// An Endpoint is the arguments of MPI_Comm_accept and MPI_Comm_connect that matter only at the root.
type Endpoint func() (port string, hints *info.Info, err error)

// Accept returns an intercommunicator with the next group that connects to the root's port.
func (r *Rank) Accept(c *comm.Comm, root int, at Endpoint) (*comm.Comm, error) {
	var name string
	var rootErr error
	if c.Rank == root {
		name, _, rootErr = at()
	}
	return r.meet(c, root, name, rootErr, func(mine comm.Introduction) (comm.Introduction, error) { return r.Ports.Accept(name, 0, mine) })
}

// Connect returns an intercommunicator with the group that accepts at a port.
func (r *Rank) Connect(c *comm.Comm, root int, to Endpoint) (*comm.Comm, error) {
	if c.Rank != root {
		return r.connect(c, root, "", 0, nil)
	}
	name, hints, err := to()
	seconds := float64(r.Settings.ConnectTimeout)
	if text, given := hints.Get("timeout"); given && err == nil {
		if seconds, err = strconv.ParseFloat(text, 64); err != nil || !(seconds >= 0 && seconds < 1e9) {
			err = errs.New(errs.InfoValue, "the info key timeout is %q; it must be a number of seconds", text)
		}
	}
	return r.connect(c, root, name, time.Duration(seconds*float64(time.Second)), err)
}

func (r *Rank) connect(c *comm.Comm, root int, name string, timeout time.Duration, rootErr error) (*comm.Comm, error) {
	return r.meet(c, root, name, rootErr, func(mine comm.Introduction) (comm.Introduction, error) { return r.Ports.Connect(name, timeout, mine) })
}

// meet runs an exchange at the root's port, or gives every rank the fault in the root's arguments.
func (r *Rank) meet(c *comm.Comm, root int, name string, rootErr error, exchange func(comm.Introduction) (comm.Introduction, error)) (*comm.Comm, error) {
	if err := r.openNetworkOn(c, root, port.IPOf(name)); err != nil {
		return nil, err
	}
	return c.Connect(root, func(mine comm.Introduction) (comm.Introduction, error) {
		if rootErr != nil {
			return comm.Introduction{}, rootErr
		}
		return exchange(mine)
	})
}

// Join returns an intercommunicator with the process at the other end of a socket, or nil if that
// process is out of reach.
func (r *Rank) Join(fd int) (*comm.Comm, error) {
	if r.wantsNetwork() {
		own, _ := inet.Local(fd)
		_ = r.openNetwork(own) // without it, only this host is within reach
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
	if a := r.Messages.AddressOf(proc); r.connected(proc) {
		door.Abort(1, fmt.Sprintf("rank %d (pid %d) of a connected job ended without calling MPI_Finalize or MPI_Comm_disconnect",
			a.Rank, a.PID))
	}
}

// connected reports whether a process shares a communicator with this one.
func (r *Rank) connected(proc group.Proc) bool {
	for c := range r.Comms.Live() {
		if c.Group.Contains(proc) || c.Peers.Contains(proc) {
			return true
		}
	}
	return false
}

// leaveOtherJobs is the part of the last finalization that concerns them.
func (r *Rank) leaveOtherJobs() {
	r.withdrawNames()
	r.Ports.CloseAll()
	r.Messages.SetDone(true)
	r.dismissSpawner()
}
