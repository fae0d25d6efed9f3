package profile

import (
	"math/bits"
	"slices"

	"gompi/core/call"
	"gompi/diag"
	"gompi/internal/door"
)

// traffic counts the messages from and to this rank that it has caused.
type traffic struct {
	sizes      [diag.Layers][64]int
	flows      door.Map[uint64, *diag.Flow]
	persistent door.Map[uint64, *payload] // by the request's ID
	current    payload                    // its slice is reused
}

// A payload is the data of one call, or of each start of a persistent request.
type payload struct {
	bytes    int
	layer    diag.Layer
	messages []message
}

// A message is between ranks of MPI_COMM_WORLD. Either is diag.Any if it belongs to another job.
type message struct{ from, to, bytes int }

// countTraffic returns the bytes of a call, and its peer if it has caused just one message.
func (p *Profiler) countTraffic(c *call.Record, u *usage) (bytes, peer int) {
	t, peer := &p.traffic, diag.Any
	switch {
	case c.Err != nil || c.Refused:
	case u.starts:
		for _, r := range c.Requests {
			if load, _ := t.persistent.Get(uint64(r.ID)); load != nil {
				bytes += load.bytes
				if only := p.count(load); len(c.Requests) == 1 {
					peer = only
				}
			}
		}
	case c.Kind == call.OnRequests:
		if len(c.Requests) == 1 && c.Requests[0].Gone {
			t.persistent.Delete(uint64(c.Requests[0].ID))
		}
	case c.Form == call.Persistent:
		p.describePayload(c, &t.current)
		door.Ordinary(func() {
			t.persistent.Set(uint64(c.Started.ID), &payload{t.current.bytes, t.current.layer, slices.Clone(t.current.messages)})
		})
	default:
		p.describePayload(c, &t.current)
		return t.current.bytes, p.count(&t.current)
	}
	return bytes, peer
}

// count adds a payload to the sums, and returns its peer if it is just one message.
func (p *Profiler) count(load *payload) (peer int) {
	const rankBits = 31
	t := &p.traffic
	for _, m := range load.messages {
		t.sizes[load.layer][bits.Len(uint(m.bytes))]++
		if peer = m.from + m.to - p.self; peer == diag.Any {
			continue
		}
		key := (uint64(load.layer)<<rankBits|uint64(m.from))<<rankBits | uint64(m.to)
		flow, _ := t.flows.Get(key)
		if flow == nil {
			flow = door.New[diag.Flow]()
			flow.Layer, flow.From, flow.To = load.layer, m.from, m.to
			t.flows.Set(key, flow)
		}
		flow.Messages++
		flow.Bytes += m.bytes
	}
	if len(load.messages) != 1 {
		return diag.Any
	}
	return peer
}

func (load *payload) add(from, to, bytes int) {
	load.bytes += bytes
	load.messages = door.Append(load.messages, message{from, to, bytes})
}

// describePayload gives a collective's blocks as the standard defines them, whichever way they travel.
func (p *Profiler) describePayload(c *call.Record, load *payload) {
	load.bytes, load.layer, load.messages = 0, diag.PointToPoint, load.messages[:0]
	switch {
	case c.To.Named():
		load.add(p.self, p.worldRank(c.Comm.Peers, c.To.Rank), c.Send.Size())
	case c.Kind == call.PointToPoint || c.Kind == call.Partitioned:
		if c.Send.N == 0 {
			load.bytes = c.Recv.Size()
		}
	case c.Reduces():
		if c.Operand.Type != nil {
			load.bytes = c.Operand.Size()
		}
	case c.Collective():
		load.layer = diag.Collective
		for i := range c.Sends() {
			b := c.Sent(i)
			if to := p.worldRank(c.Comm.Peers, b.Rank); b.Rank >= 0 && b.Buffer.Size() > 0 && to != p.self {
				load.add(p.self, to, b.Buffer.Size())
			}
		}
	case c.Kind == call.OneSided && c.Target.Rank >= 0:
		from, to := p.self, p.worldRank(c.Window.Group(), c.Target.Rank)
		if load.layer = diag.OneSided; c.Operation == "get" {
			from, to = to, from
		}
		load.add(from, to, c.Target.Count*c.Target.Type.Size())
	case c.File != nil:
		load.bytes = c.Send.Size() + c.Recv.Size()
	}
}
