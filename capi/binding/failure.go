package binding

// The calls of ULFM.

import (
	"math"

	"gompi/core/comm"
	"gompi/core/group"
	"gompi/core/request"
)

func mpixCommRevoke(c *comm.Comm)                       { c.Revoke() }
func mpixCommIsRevoked(c *comm.Comm) bool               { return c.Revoked() }
func mpixCommGetFailed(c *comm.Comm) *group.Group       { return c.Failed() }
func mpixCommAckFailed(c *comm.Comm, n int) int         { return c.Acknowledge(n) }
func mpixCommFailureAck(c *comm.Comm)                   { c.Acknowledge(math.MaxInt) }
func mpixCommFailureGetAcked(c *comm.Comm) *group.Group { return c.Acknowledged() }

func mpixCommShrink(c *comm.Comm) (*comm.Comm, error)             { return c.Shrink() }
func mpixCommIshrink(c *comm.Comm) (*comm.Comm, *request.Request) { return c.Ishrink() }

func mpixCommAgree(c *comm.Comm, flag integer) error { return mpixCommIagree(c, flag).Finish() }

func mpixCommIagree(c *comm.Comm, flag integer) *request.Request {
	return c.Iagree(flag.get(), func(agreed int) { flag.store(agreed) })
}
