package session

import (
	"cmp"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/fabric"
	"gompi/internal/descriptor"
	"gompi/internal/door"
	"gompi/internal/inet"
	"gompi/pmi"
)

// A job on one host opens the network only when it is about to meet a job that may be on another.

// wantsNetwork reports whether this process's ports, names and children are for other hosts too.
func (r *Rank) wantsNetwork() bool { return r.endpoint != nil || r.Settings.Network }

// underOtherLauncher reports whether the launcher is one that can reach other hosts.
func (r *Rank) underOtherLauncher() bool {
	if r.Launcher == nil && !r.Settings.Singleton && !r.dismissed {
		r.Launcher = pmi.ConnectLate(door.Getenv())
	}
	return r.Launcher != nil && !r.Launcher.Ours && !r.dismissed
}

// openNetwork does nothing if the network is open. Otherwise it takes the interface that leads to an IP
// address, or with "" the best.
func (r *Rank) openNetwork(toward string) error {
	switch {
	case r.leftNetwork:
		return errs.New(errs.UnsupportedOperation, "this process has left the network in MPI_Finalize, and cannot return to it")
	case r.endpoint != nil:
		return nil
	}
	provider, err := r.opener.open(func(interfaces []fabric.Interface) (int, error) { return fabric.Toward(interfaces, toward), nil })
	var endpoint *fabric.Endpoint
	if err == nil {
		job := r.Messages.OwnAddress()
		endpoint, err = fabric.Open(provider, fabric.Job{ID: job.Job, Rank: int(job.Rank), Tolerant: r.Settings.FaultTolerance, Fail: abortJob})
	}
	if err != nil {
		return errs.New(errs.Other, "the other job may be on another host, but %s", err.Error())
	}
	r.Messages.AttachNetwork(endpoint)
	r.joinNetwork(endpoint)
	return nil
}

// openNetworkOn has all of c open the network if the root has an IP address, at which it will meet another job.
func (r *Rank) openNetworkOn(c *comm.Comm, root int, ip string) error {
	if err := cmp.Or(c.NeedIntra(), c.Group.CheckRank(root)); err != nil {
		return err
	}
	var text [1 + 16]byte
	text[0] = byte(copy(text[1:], ip))
	if err := coll.BcastValues(c.Team, text[:], root); err != nil || text[0] == 0 {
		return err
	}
	own := r.openNetwork(string(text[1:][:text[0]]))
	worst := []int{int(errs.ClassOf(own))}
	if err := cmp.Or(c.Team.AllreduceInts(worst, op.Max), own); err != nil || worst[0] == int(errs.Success) {
		return err
	}
	return errs.New(errs.Class(worst[0]), "another rank cannot open the network")
}

func (r *Rank) shareNetwork(c *comm.Comm, leader int) error {
	if r.endpoint == nil || r.leftNetwork || !r.Messages.MetOtherJobs() {
		return r.openNetworkOn(c, leader, "")
	}
	return r.openNetworkOn(c, leader, r.opener.ownIP())
}

// OpenPort returns the name of a new port.
func (r *Rank) OpenPort() (string, error) { return r.openPort(r.wantsNetwork()) }

func (r *Rank) openPort(forOtherHosts bool) (string, error) {
	if !forOtherHosts {
		return r.Ports.Open("")
	}
	if err := r.openNetwork(""); err != nil {
		return "", err
	}
	return r.Ports.Open(r.opener.ownIP())
}

// An opener opens libfabric for a rank, and remembers where.
type opener struct {
	OpenProvider
	ip string // of the chosen interface
}

func (o *opener) ownIP() string {
	if o.ip == "" { // the provider has addresses of its own kind
		o.ip = inet.Any()
	}
	return o.ip
}

func (o *opener) open(choose func([]fabric.Interface) (int, error)) (fabric.Provider, error) {
	descriptor.Reserve() // for good, as a provider opens sockets at any time
	return o.OpenProvider(func(interfaces []fabric.Interface) (int, error) {
		index, err := choose(interfaces)
		if index < len(interfaces) {
			o.ip = interfaces[index].IP
		}
		return index, err
	})
}
