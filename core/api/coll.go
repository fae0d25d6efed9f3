package api

import (
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/core/sched"
)

// A Form is one of the three ways to call a collective, such as MPI_Bcast, MPI_Ibcast and
// MPI_Bcast_init. Each collective is one function here, which checks the buffers that matter on this
// rank. The caller has checked the root, and ignores the request of the blocking form.
type Form uint8

// The forms.
const (
	Blocking Form = iota
	Nonblocking
	Persistent
)

// A collective is a call on a communicator in one of the forms.
type collective struct {
	*comm.Comm
	form Form
}

// carryOut runs, starts or keeps a schedule.
func (c collective) carryOut(s *sched.Schedule, err error) (r *request.Request, _ error) {
	switch {
	case err != nil:
		return nil, err
	case c.form == Blocking:
		return nil, s.Run()
	case c.form == Nonblocking:
		r = s.Start()
	default:
		r = s.Persist()
	}
	r.Owner = c.Comm
	return r, nil
}

// Skips reports whether a collective involves no other rank, given a buffer that is empty on all
// ranks or on none. Some ranks may then leave the call out: see tolerance.SkippedCollective. A
// persistent collective, or one between two groups, is run even if it is empty.
func (f Form) Skips(c *comm.Comm, b datatype.Buffer) bool {
	return b.Size() == 0 && !c.Inter() && f != Persistent
}

// skipsAll is Skips for a buffer with a block for each rank.
func (f Form) skipsAll(c *comm.Comm, blocks *coll.Blocks) bool {
	for rank := range max(blocks.Counts.Len(), 1) {
		if c.Inter() || blocks.Addr == coll.InPlace || !f.Skips(c, blocks.Block(rank)) {
			return false
		}
	}
	return true
}

// skipsRooted is Skips for a gather or a scatter. Where blocks vary, only the root could tell.
func (f Form) skipsRooted(c *comm.Comm, one datatype.Buffer, many *coll.Blocks, varying bool, root int) bool {
	if c.Team.IsRoot(root) {
		return !varying && f.skipsAll(c, many)
	}
	return !varying && one.Type != nil && f.Skips(c, one)
}

func skip(c *comm.Comm) (*request.Request, error) {
	c.Registry.P2P.Progress.Tick(progress.Heavy)
	return c.Registry.P2P.Sent, nil
}

// skipReduction is skip, if the operation suits the datatype.
func skipReduction(c *comm.Comm, o *op.Op, t *datatype.Type) (*request.Request, error) {
	if _, err := o.Bind(t); err != nil {
		return nil, err
	}
	return skip(c)
}
