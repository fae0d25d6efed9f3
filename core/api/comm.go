package api

import (
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/request"
	"gompi/core/tolerance"
)

func CommRemoteSize(c *comm.Comm) (int, error) {
	switch {
	case c.Inter() || !tolerance.RemoteSizeOfIntra.Tolerated():
		return c.Peers.Size(), c.NeedInter()
	case tolerance.Current == tolerance.MPICH:
		return c.Size(), nil
	}
	return 0, nil
}

func CommRemoteGroup(c *comm.Comm) (*group.Group, error) {
	if err := c.NeedInter(); err != nil {
		return nil, err
	}
	return c.Export(c.Peers), nil
}

func (p *Process) CommDup(c *comm.Comm) (*comm.Comm, error) { return p.CommDupWithInfo(c, nil) }

func (p *Process) CommDupWithInfo(c *comm.Comm, hints *info.Info) (*comm.Comm, error) {
	dup, err := c.Dup()
	if err != nil {
		return nil, err
	}
	dup.SetHints(hints)
	if err := p.Attributes.Copy(c, dup); err != nil {
		dup.Free()
		return nil, err
	}
	return dup, nil
}

func (p *Process) CommIdup(c *comm.Comm) (*comm.Comm, *request.Request, error) {
	return p.CommIdupWithInfo(c, nil)
}

// CommIdupWithInfo returns a request that is complete from the start, as duplicating waits for nobody.
func (p *Process) CommIdupWithInfo(c *comm.Comm, hints *info.Info) (*comm.Comm, *request.Request, error) {
	dup, err := p.CommDupWithInfo(c, hints)
	if err != nil {
		return nil, nil, err
	}
	done := new(request.Request)
	done.Init(p.Messages.Progress, new(request.Plain))
	done.Complete()
	return dup, owned(done, c), nil
}

func CommSplitType(c *comm.Comm, kind comm.SplitType, key int, hints *info.Info) (*comm.Comm, error) {
	part, err := c.SplitByType(kind, key, hints)
	return hinted(part, hints), err
}

// hinted gives hints to a constructor's result, if there is one.
func hinted(c *comm.Comm, hints *info.Info) *comm.Comm {
	if c != nil {
		c.SetHints(hints)
	}
	return c
}

func (p *Process) CommCreateFromGroup(members *group.Group, tag string, hints *info.Info, first *errs.Scope) (*comm.Comm, error) {
	return withoutParent(hints, first, func() (*comm.Comm, error) { return p.Comms.FromGroup(members, tag) })
}

// IntercommCreateFromGroups looks at the remote group, or at the error of looking it up, only at the local leader.
func (p *Process) IntercommCreateFromGroups(local *group.Group, leader int, remote *group.Group, remoteErr error, remoteLeader int,
	tag string, hints *info.Info, first *errs.Scope,
) (*comm.Comm, error) {
	if remote == group.Empty {
		return nil, nil
	}
	return withoutParent(hints, first, func() (*comm.Comm, error) {
		return p.Comms.FromGroups(local, leader, tag, func() (group.Proc, error) {
			if remoteErr != nil {
				return 0, remoteErr
			}
			if err := remote.CheckRank(remoteLeader); err != nil {
				return 0, err
			}
			return remote.Proc(remoteLeader), nil
		})
	})
}

// withoutParent gives a communicator that inherits nothing its hints and error handler.
func withoutParent(hints *info.Info, first *errs.Scope, create func() (*comm.Comm, error)) (*comm.Comm, error) {
	if err := first.Handler.Suits("communicator"); err != nil {
		return nil, err
	}
	c, err := create()
	if c != nil {
		c.Scope = *first
	}
	return hinted(c, hints), err
}

func (p *Process) CommFree(c *comm.Comm) error {
	err := p.Attributes.Clear(c)
	if err == nil {
		c.Free()
	}
	return err
}

func (p *Process) CommDisconnect(c *comm.Comm) error {
	if err := p.Attributes.Clear(c); err != nil {
		return err
	}
	return c.Disconnect()
}
