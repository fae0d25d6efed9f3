package check

import (
	"cmp"
	"fmt"
	"strings"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/request"
	"gompi/diag"
)

// An Errand is the work behind a request, or that of a blocking send or receive.
type Errand struct {
	creation
	request *request.Request
	on      *comm.Comm
	out, in *leg
	receive *receive
	active  bool // the program has yet to learn that it is complete

	guarded     bool // the send buffer must keep its fingerprint
	fingerprint uint64
}

// A leg is one direction of a point-to-point call.
type leg struct {
	call.Envelope
	buffer datatype.Buffer
	deed   diag.Deed
}

// legOf returns nil if there is no peer.
func (k *Checker) legOf(c *call.Record, e call.Envelope, b *call.Buffers, verb, direction string) *leg {
	if !e.Named() {
		return nil
	}
	peer, tag := fmt.Sprint("rank ", e.Rank), fmt.Sprint("tag ", e.Tag)
	if e.Rank < 0 {
		peer = "any rank"
	}
	if e.Tag < 0 {
		tag = "any tag"
	}
	text := fmt.Sprintf("%s %s %s %s %s with %s on %s", c.Name, verb, amount(b.Block(0)), direction, peer, tag, c.Comm.Label())
	return &leg{e, b.Block(0), k.deed(text)}
}

func (k *Checker) enterTransfer(c *call.Record) *Errand {
	if r := k.probed[c.Message]; r != nil {
		delete(k.probed, c.Message)
		k.deliver(r, c.Recv.Block(0), k.deed(c.Name+" expects "+amount(c.Recv.Block(0))))
	}
	if c.Send.N+c.Recv.N == 0 || !c.To.Named() && !c.From.Named() {
		return nil
	}
	e := &Errand{on: c.Comm, out: k.legOf(c, c.To, &c.Send, "sends", "to"), in: k.legOf(c, c.From, &c.Recv, "expects", "from")}
	if e.deed = cmp.Or(e.in, e.out).deed; c.Form != call.Persistent {
		k.begin(e, c.Form == call.Nonblocking && c.Operation != "sendrecv_replace")
	}
	return e
}

func (k *Checker) leaveTransfer(c *call.Record, e *Errand) {
	switch {
	case e.receive != nil && c.Matched.Named():
		k.matchedBy(e.receive, c.Matched)
	case c.Err != nil && c.Form != call.Persistent:
		k.undo(e)
	case e.receive != nil && c.Started.Request != nil:
		e.receive.status = &c.Started.Status
	}
}

// probe takes the memo of the message that a matched probe has returned.
func (k *Checker) probe(c *call.Record) {
	k.probed[c.Message] = k.expect(c.Comm, datatype.Buffer{}, c.From, diag.Deed{})
	k.matchedBy(k.probed[c.Message], c.Matched)
}

func (k *Checker) matchedBy(r *receive, e call.Envelope) {
	r.status = &request.Status{Source: e.Rank, Tag: e.Tag}
	k.matched(r)
}

// begin comes just before the errand starts.
func (k *Checker) begin(e *Errand, guard bool) {
	if e.active = true; e.out != nil {
		k.announce(e.on, e.out.buffer, e.out.Envelope, e.out.deed)
		if e.guarded = guard; guard {
			e.fingerprint = fingerprint(e.out.buffer)
		}
	}
	if e.in != nil {
		e.receive = k.expect(e.on, e.in.buffer, e.in.Envelope, e.in.deed)
	}
}

// undo follows begin when the errand has not started after all.
func (k *Checker) undo(e *Errand) {
	if e.active, e.guarded = false, false; e.out != nil {
		k.retract(e.on, e.out.Rank)
	}
	if e.receive != nil {
		k.withdraw(e.receive)
	}
}

func (k *Checker) enterRequests(c *call.Record) {
	for _, r := range c.Requests {
		switch e := k.requests[r.ID]; {
		case e == nil:
		case strings.HasPrefix(c.Operation, "start") && r.CanStart() == nil:
			if k.begin(e, true); e.receive != nil {
				e.receive.status = &r.Status
			}
		case c.Operation == "cancel" && e.out != nil && r.Pending():
			k.retract(e.on, e.out.Rank)
		case c.Operation == "request_free":
			if e.active = false; e.receive != nil && r.Pending() {
				k.abandon(e.receive)
			} else if e.receive != nil {
				k.matched(e.receive)
			}
		}
	}
}

func (k *Checker) leaveRequests(c *call.Record) {
	for _, r := range c.Requests {
		switch e := k.requests[r.ID]; {
		case e == nil || !e.active:
		case strings.HasPrefix(c.Operation, "start") && r.Inactive():
			k.undo(e)
		case r.Gone || r.Inactive() || r.Done() && strings.HasPrefix(c.Operation, "request_get_status"):
			k.end(e)
		}
		if r.Gone {
			delete(k.requests, r.ID)
		}
	}
	k.CatchUp()
}

// end is called when the program has learnt that a request is complete.
func (k *Checker) end(e *Errand) {
	if e.receive != nil {
		k.matched(e.receive)
	}
	if e.guarded && fingerprint(e.out.buffer) != e.fingerprint {
		k.report(diag.Error, "a send buffer changed before its request was complete", e.out.deed)
	}
	e.active, e.guarded = false, false
}
