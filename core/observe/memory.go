package observe

import (
	"strings"

	"gompi/core/call"
	"gompi/core/datatype"
	"gompi/core/request"
	"gompi/internal/door"
)

// A memoryObserver shows the buffers of each call to AddressSanitizer or valgrind. It shows every byte
// that the count and the datatype describe, even if a shorter message arrives, and none of the gaps.
type memoryObserver struct {
	pending map[int]accesses // by a request's ID
}

type accesses struct {
	list       []access
	persistent bool
}

type access struct {
	datatype.Buffer
	how door.Access
}

// enter returns the accesses of the call, for leave.
func (m *memoryObserver) enter(c *call.Record) accesses {
	if c.Operation == "start" || c.Operation == "startall" {
		for _, r := range c.Requests {
			m.pending[r.ID].check(door.SendsNumbers)
		}
	}
	own := accesses{accessesOf(c), c.Form == call.Persistent}
	if own.persistent { // the program may fill the buffer later
		own.check(door.Reads)
	} else {
		own.check(door.SendsNumbers)
	}
	return own
}

// leave checks the buffers of a nonblocking operation again when it ends, to find those that were freed too soon.
func (m *memoryObserver) leave(c *call.Record, own accesses) {
	for _, r := range c.Requests {
		switch ended := m.pending[r.ID]; {
		case r.Gone:
			if !ended.persistent && c.Operation != "request_free" {
				ended.check(door.Reads)
			}
			delete(m.pending, r.ID)
		case !ended.persistent && strings.HasPrefix(c.Operation, "request_get_status"):
			delete(m.pending, r.ID) // the program may now know that the buffer is its own again
		}
	}
	if c.Started.Request != nil {
		m.pending[c.Started.ID] = own
	}
}

// check makes each access, as the given kind at most.
func (all accesses) check(most door.Access) {
	for _, a := range all.list {
		var cursor datatype.Cursor
		for cursor.Reset(a.Buffer); cursor.Remaining() > 0; {
			start, size := cursor.Next(cursor.Remaining())
			door.CheckMemory(start, size, min(a.how, most))
		}
	}
}

func accessesOf(c *call.Record) (list []access) {
	sends, receives := true, true
	switch {
	case c.Refused:
		return nil
	case c.Kind == call.PointToPoint || c.Kind == call.Partitioned:
		sends, receives = c.To.Named(), c.From.Named() || c.Operation == "mrecv"
	case c.Kind == call.OneSided && c.Target.Rank == request.ProcNull:
		return nil
	case c.Operation == "exscan":
		receives = c.Comm.Rank > 0 || c.Send.InPlace
	}
	for i := 0; sends && i < c.Send.N; i++ {
		list = append(list, access{c.Send.Block(i), howSent(c, i)})
	}
	for i := 0; receives && i < c.Recv.N; i++ {
		list = append(list, access{c.Recv.Block(i), door.Writes})
		if c.Send.InPlace && (c.Kind != call.Gather && c.Kind != call.Allgather || i == c.Comm.Rank) {
			list = append(list, access{c.Recv.Block(i), numbersOrBytes(c.Recv.Block(i).Type)})
		}
	}
	return list
}

func howSent(c *call.Record, block int) door.Access {
	switch {
	case c.Kind == call.Partitioned: // the program fills it after the start
		return door.Reads
	case c.Kind == call.NeighborAlltoall && c.Sent(block).Rank == request.ProcNull:
		return door.Reads
	}
	return numbersOrBytes(c.Send.Block(block).Type)
}

// numbersOrBytes demands initialized data only of a datatype that is made of one kind of number, whose
// bytes all count. Those of a long double, whose C type is 16 bytes long, do not.
func numbersOrBytes(t *datatype.Type) door.Access {
	const longDouble = 16
	if basic := t.Basic(); basic != nil && basic.Size() > 1 && basic.Size() < longDouble {
		return door.SendsNumbers
	}
	return door.SendsBytes
}
