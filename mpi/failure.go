package mpi

import (
	"math"

	"gompi/core/comm"
	"gompi/core/group"
)

// These calls let a job go on after a rank has died, which it does under mpiexec --with-ft ulfm.

var (
	fnRevoke    = describe("Comm.Revoke", "MPIX_Comm_revoke")
	fnAgree     = describe("Comm.Agree", "MPIX_Comm_agree")
	fnShrink    = describe("Comm.Shrink", "MPIX_Comm_shrink")
	fnFailed    = describe("Comm.Failed", "MPIX_Comm_get_failed")
	fnAckFailed = describe("Comm.AckFailed", "MPIX_Comm_ack_failed")
)

// Revoke makes all communication on c give [ErrRevoked], on every rank, apart from Agree and Shrink. It
// is not collective. A rank that gives up a step calls it to free those that are waiting for this one.
func (c *Comm) Revoke() error {
	return c.begin(fnRevoke).call(func(o *operation) error {
		o.comm.Revoke()
		return nil
	})
}

// Agree reports whether ok is true on every rank that is alive. It is collective, and all of them get
// the same answer and the same error: [ErrRankFailed] unless they have acknowledged every failure.
func (c *Comm) Agree(ok bool) (all bool, err error) {
	err = c.begin(fnAgree).call(func(o *operation) error {
		flag := 0
		if ok {
			flag = 1
		}
		flag, err := o.comm.Agree(flag)
		all = flag != 0
		return err
	})
	return all, err
}

// Shrink returns a new communicator of the ranks that are alive, in the same order. It is collective.
func (c *Comm) Shrink() (*Comm, error) { return c.derive(fnShrink, (*comm.Comm).Shrink) }

// Failed returns the ranks that this one knows to have died, in the order in which it found out.
func (c *Comm) Failed() (ranks []int, err error) {
	err = c.begin(fnFailed).call(func(o *operation) error {
		ranks = o.ranksOf(o.comm.Failed())
		return nil
	})
	return ranks, err
}

// AckFailed is Failed that also acknowledges those failures. Until then, a receive from [AnySource] gives
// [ErrRankFailed] instead of waiting, since its sender may be the rank that has died.
func (c *Comm) AckFailed() (ranks []int, err error) {
	err = c.begin(fnAckFailed).call(func(o *operation) error {
		o.comm.Acknowledge(math.MaxInt)
		ranks = o.ranksOf(o.comm.Acknowledged())
		return nil
	})
	return ranks, err
}

func (o *operation) ranksOf(members *group.Group) (ranks []int) {
	for _, p := range members.All() {
		ranks = append(ranks, o.comm.Group.Rank(p))
	}
	return ranks
}
