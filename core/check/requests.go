package check

import (
	"fmt"
	"strings"

	"gompi/core/call"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/diag"
)

// An Errand is the work of one call, which a request may carry on.
type Errand struct {
	creation
	request *request.Request
	active  bool // the program has yet to learn that the request is complete
	loans   []*loan
	onLeave func()

	// Of a point-to-point call.
	channel p2p.Channel
	out, in *leg
	receive *receive

	access *access // of a one-sided operation
}

// A leg is one direction of a point-to-point call.
type leg struct {
	call.Envelope
	buffer datatype.Buffer
	deed   diag.Deed
}

func (k *Checker) legOf(c *call.Record, e call.Envelope, b *call.Buffers, verb, direction string) *leg {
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

func (k *Checker) enterTransfer(c *call.Record, e *Errand) {
	if c.Operation == "mrecv" {
		e.deed = k.deed(c.Name + " expects " + amount(c.Recv.Block(0)))
		if r := k.probed[c.Message]; r != nil {
			delete(k.probed, c.Message)
			k.deliver(r, c.Recv.Block(0), e.deed)
		}
	}
	if c.To.Named() {
		e.out = k.legOf(c, c.To, &c.Send, "sends", "to")
		e.channel, e.deed = c.Comm.Channel, e.out.deed
	}
	reading := e.deed
	if c.From.Named() {
		e.in = k.legOf(c, c.From, &c.Recv, "expects", "from")
		e.channel, e.deed = c.Comm.Channel, e.in.deed
	}
	if e.loans = k.loansOf(c, reading, e.deed); c.Form != call.Persistent {
		k.begin(e)
	}
}

func (k *Checker) leaveTransfer(c *call.Record, e *Errand) {
	switch {
	case c.Operation == "mprobe" && c.Matched.Named():
		k.probed[c.Message] = k.expect(&c.Comm.Channel, datatype.Buffer{}, c.From, diag.Deed{})
		k.matchedBy(k.probed[c.Message], c.Matched)
	case e.receive != nil && c.Matched.Named():
		k.matchedBy(e.receive, c.Matched)
	case c.Err != nil && c.Form != call.Persistent:
		k.undo(e)
	case e.receive != nil && c.Started.Request != nil:
		e.receive.status = &c.Started.Status
	case c.Err == nil && c.Kind == call.Partitioned:
		// Such requests are matched once, in the order in which they were made. The program
		// goes on filling and reading the partitions while one is active.
		e.channel.Context, e.loans = e.channel.Context.Derive(saltPartitioned), nil
		if k.begin(e); e.receive != nil {
			e.receive.exact = true
		}
		e.active, e.out, e.in = false, nil, nil
	}
}

func (k *Checker) matchedBy(r *receive, e call.Envelope) {
	r.status = &request.Status{Source: e.Rank, Tag: e.Tag}
	k.matched(r)
}

// begin comes just before the errand starts.
func (k *Checker) begin(e *Errand) {
	k.compareWithPending(e.loans)
	if e.active = true; e.out != nil {
		k.announce(&e.channel, e.out.buffer, e.out.Envelope, e.out.deed)
	}
	if e.in != nil {
		e.receive = k.expect(&e.channel, e.in.buffer, e.in.Envelope, e.in.deed)
	}
}

// undo follows begin when the errand has not started after all.
func (k *Checker) undo(e *Errand) {
	if e.active = false; e.out != nil {
		k.retract(&e.channel, e.out.Rank)
	}
	if e.in != nil {
		k.withdraw(e.receive)
	}
}

func (k *Checker) enterRequests(c *call.Record) {
	for _, r := range c.Requests {
		switch e := k.requests[r.ID]; {
		case e == nil:
		case strings.HasPrefix(c.Operation, "start") && r.CanStart() == nil:
			k.giveBack(e.loans, false) // a program may restart a request that it has not waited for
			if k.begin(e); e.in != nil {
				e.receive.status = &r.Status
			}
		case c.Operation == "cancel" && e.out != nil && r.Pending():
			k.retract(&e.channel, e.out.Rank)
		case c.Operation == "request_free":
			if e.access == nil { // whose epoch still completes it
				k.giveBack(e.loans, false)
			}
			if e.active = false; e.receive != nil && (r.Pending() || e.receive.exact) {
				k.abandon(e.receive)
			} else if e.receive != nil {
				k.matched(e.receive)
			}
		}
	}
}

func (k *Checker) leaveRequests(c *call.Record) {
	starts := strings.HasPrefix(c.Operation, "start")
	for _, r := range c.Requests {
		switch e := k.requests[r.ID]; {
		case e == nil || !e.active:
		case starts && r.Inactive():
			k.undo(e)
		case starts && len(e.loans) > 0 && !e.loans[0].pending:
			k.lend(e.loans)
			k.sealUntilNextCall(e.loans)
		case r.Gone || r.Inactive() || r.Done() && strings.HasPrefix(c.Operation, "request_get_status"):
			k.end(e, r.Status.Cancelled)
		}
		if r.Gone || c.Operation == "request_free" && c.Err == nil { // a generalized request keeps its ID until it is complete
			delete(k.requests, r.ID)
		}
	}
	k.CatchUp()
}

// end is called when the program has learnt that a request is complete.
func (k *Checker) end(e *Errand, cancelled bool) {
	if e.active = false; e.receive != nil {
		k.matched(e.receive)
	}
	if a := e.access; a != nil && a.reads && a.Done == 0 {
		a.Done = k.tick()
	}
	k.giveBack(e.loans, !cancelled)
}
