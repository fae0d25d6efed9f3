package api

import (
	"gompi/core/call"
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
type Form = call.Form

// The forms.
const Blocking, Nonblocking, Persistent = call.Blocking, call.Nonblocking, call.Persistent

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

// skipsAll is Skips for a buffer with a block for each rank.
func skipsAll(f Form, c *comm.Comm, blocks *coll.Blocks) bool {
	for rank := range max(blocks.Counts.Len(), 1) {
		if c.Inter() || blocks.Addr == coll.InPlace || !f.Skips(c, blocks.Block(rank).Size()) {
			return false
		}
	}
	return true
}

// skipsRooted is Skips for a gather or a scatter. Where blocks vary, only the root could tell.
func skipsRooted(f Form, c *comm.Comm, one datatype.Buffer, many *coll.Blocks, varying bool, root int) bool {
	if c.Team.IsRoot(root) {
		return !varying && skipsAll(f, c, many)
	}
	return !varying && one.Type != nil && f.Skips(c, one.Size())
}

func skip(c *comm.Comm) (*request.Request, error) {
	c.Registry.P2P.Progress.Tick(progress.Heavy)
	if err := c.Err(); err != nil {
		return nil, err
	}
	return c.Registry.P2P.Sent, nil
}

// skipReduction is skip, if the operation suits the datatype.
func skipReduction(c *comm.Comm, o *op.Op, t *datatype.Type) (*request.Request, error) {
	if _, err := o.Bind(t); err != nil {
		return nil, err
	}
	return skip(c)
}
