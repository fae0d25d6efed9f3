package call

import (
	"strconv"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/file"
	"gompi/core/group"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/rma"
	"gompi/internal/mem"
)

// A Record is one call. The binding sets the fields that the function has, and Reset has made the
// others nil, zero or request.ProcNull. Records are reused, so an observer copies what it keeps.
type Record struct {
	*Function
	// Refused means that an argument is invalid. The call is about to fail, and the record is incomplete.
	Refused bool

	Comm   *comm.Comm
	Window *rma.Window
	File   *file.File

	// Send is the memory that the call reads, and Recv the memory that it writes.
	Send, Recv Buffers
	To, From   Envelope // of a point-to-point call

	Rooted  bool
	Root    int
	Op      *op.Op
	Operand datatype.Buffer // the count and datatype of a collective reduction, without an address
	Target  rma.Target      // of a one-sided call; a lock or a flush has only the rank

	Compare mem.Addr        // the second operand of a compare-and-swap
	Region  datatype.Buffer // the memory that is attached to a window; if it is detached, only the address
	Group   *group.Group    // of MPI_Win_post or MPI_Win_start
	Assert  rma.Assert
	Lock    rma.LockType

	Requests []Request    // those that the call was given, less the null ones
	Message  *p2p.Message // what a matched receive was given, or a matched probe has returned
	Freed    any          // the communicator, group, datatype, operation, window or file to be freed

	// The binding sets the rest when the call has run.
	Err     error
	Matched Envelope // of the message that a blocking receive or a probe has matched
	Started Request  // what a nonblocking or persistent form has returned
	Made    any      // the new communicator, group, datatype, operation, window or file

	// Unbuffered is set by --check. The binding must then make a standard send synchronous.
	Unbuffered bool
}

// Buffers is a buffer argument: one block, or in some collectives a block for each peer.
type Buffers struct {
	coll.Blocks
	N       int // the number of blocks; 0 if the call has no such buffer, or ignores it on this rank
	InPlace bool
}

// Set makes the argument one block.
func (b *Buffers) Set(one datatype.Buffer) {
	b.Addr, b.Count, b.Type, b.N = one.Addr, one.Count, one.Type, 1
}

// An Envelope is a peer and a tag, either of which may be a wildcard.
type Envelope struct{ Rank, Tag int }

// Named reports whether there is a peer.
func (e Envelope) Named() bool { return e.Rank != request.ProcNull }

// A Request is one that the program holds. Operations that complete at once may share one
// request.Request, so observers tell requests apart by the ID, which the binding chooses.
type Request struct {
	*request.Request
	ID int
	// Gone is set after a call that has completed or freed the request, and so ended its ID.
	Gone bool
}

// Reset prepares the record for a call of f.
func (c *Record) Reset(f *Function) {
	requests := c.Requests[:0]
	*c = Record{}
	c.Function, c.Requests = f, requests
	c.To.Rank, c.From.Rank, c.Matched.Rank, c.Target.Rank = request.ProcNull, request.ProcNull, request.ProcNull, request.ProcNull
}

// RootText returns the root as the program wrote it, or "" if the call has none.
func (c *Record) RootText() string {
	switch {
	case !c.Rooted:
		return ""
	case c.Root == request.Root:
		return "MPI_ROOT"
	case c.Root == request.ProcNull:
		return "MPI_PROC_NULL"
	}
	return strconv.Itoa(c.Root)
}
