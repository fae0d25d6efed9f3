package binding

// The vendors' extensions for fault tolerance. A failed rank ends the job, so a rank that makes one
// of these calls belongs to a communicator in which none has failed.

import (
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/op"
	"gompi/core/request"
	"gompi/core/session"
	"gompi/internal/mem"
)

func mpixCommRevoke(*comm.Comm) error {
	return errs.New(errs.UnsupportedOperation, "a communicator cannot be revoked; call MPI_Abort to end the job")
}

func mpixCommIsRevoked(*comm.Comm) bool               { return false }
func mpixCommGetFailed(*comm.Comm) *group.Group       { return group.Empty }
func mpixCommFailureAck(*comm.Comm)                   {}
func mpixCommFailureGetAcked(*comm.Comm) *group.Group { return group.Empty }
func mpixCommAckFailed(*comm.Comm, int) int           { return 0 }
func mpixCommShrink(c *comm.Comm) (*comm.Comm, error) { return mpiCommSplit(c, 0, 0) }

func mpixCommAgree(c *comm.Comm, flag integer) error {
	r, err := mpixCommIagree(c, flag)
	if err != nil {
		return err
	}
	return r.Finish()
}

// An intercommunicator cannot reduce in place, so the rank's own flag waits in a cell.
func mpixCommIagree(c *comm.Comm, flag integer) (*request.Request, error) {
	own := borrowCells()
	r, err := api.Allreduce(api.Nonblocking, mem.Addr(own.hold(0, flag.get())), api.Buffer{Addr: flag.addr, Count: 1, Type: datatype.Int}, op.Band, c)
	if err != nil {
		own.giveBack()
		return nil, err
	}
	return request.Relay(r, request.Hooks{Released: own.giveBack}), nil
}

// A session takes its hints as it is made, and may ignore later ones.
func mpiSessionSetInfo(*session.Session, *info.Info) {}
