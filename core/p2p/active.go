package p2p

import (
	"slices"

	"gompi/core/group"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// An active message needs no receive: a handler takes it as it arrives. The diagnostics of a job's ranks
// talk by these. Between hosts they do not count as progress, so that ranks can discuss a deadlock without
// ending their idle periods. All of this needs the ordinary door.

// A HandlerID says which handler takes an active message.
type HandlerID uint64

// The handlers.
const (
	WatchHandler   HandlerID = iota // the search for deadlocks
	ReportHandler                   // a report for rank 0
	ReceiptHandler                  // rank 0 has shown such a report
	handlerCount
)

type activeMessage struct {
	peer    *Peer
	handler HandlerID
	data    []byte
}

type activeMessages struct {
	handlers [handlerCount]func(from group.Proc, data []byte)
	early    []activeMessage  // those that came before their handler was set
	outgoing []activeMessage  // with the data that have yet to be sent
	partial  map[*Peer][]byte // what has come of each peer's next one
}

// HandleActive sets a handler. It runs in the middle of a poll, and must not wait for a message.
func (e *Endpoint) HandleActive(id HandlerID, handler func(from group.Proc, data []byte)) {
	early := e.active.early
	e.active.handlers[id], e.active.early = handler, nil
	for _, m := range early {
		e.active.deliver(m)
	}
}

func (a *activeMessages) deliver(m activeMessage) {
	if handler := a.handlers[m.handler]; handler != nil {
		handler(m.peer.Proc, m.data)
	} else {
		a.early = append(a.early, m)
	}
}

// SendActive sends an active message, now or during later polls. Those to one rank arrive in order.
func (e *Endpoint) SendActive(to group.Proc, id HandlerID, data []byte) {
	if m := (activeMessage{e.Peer(to), id, data}); m.peer == e.self {
		e.active.deliver(m)
	} else {
		e.active.outgoing = append(e.active.outgoing, m)
		e.FlushActive()
	}
}

// FlushActive sends what there is room for, and reports whether every active message has left.
func (e *Endpoint) FlushActive() bool {
	var full []*Peer
	kept := e.active.outgoing[:0]
	for _, m := range e.active.outgoing {
		if slices.Contains(full, m.peer) {
			kept = append(kept, m)
		} else if !m.send() {
			kept, full = append(kept, m), append(full, m.peer)
		}
	}
	clear(e.active.outgoing[len(kept):])
	e.active.outgoing = kept
	return len(kept) == 0
}

// send reports whether all of the message has left. One for a lost process is dropped.
func (m *activeMessage) send() bool {
	for p := m.peer; p.lost == nil; {
		size := min(len(m.data), p.fragment)
		payload := p.reserve(size)
		if payload == 0 {
			return false
		}
		copy(mem.Bytes(payload, size), m.data)
		m.data = m.data[size:]
		if p.publish(packetActive, uint64(m.handler), uint64(len(m.data)), size); len(m.data) == 0 {
			break
		}
	}
	return true
}

// retryActive is FlushActive for either door.
func (e *Endpoint) retryActive() {
	if len(e.active.outgoing) > 0 {
		door.Ordinary(func() { e.FlushActive() })
	}
}

// onActive takes a packet of an active message, of which so many bytes are still to come.
func (p *Peer) onActive(id HandlerID, left uint64, payload mem.Addr, size int) {
	door.Ordinary(func() {
		a := &p.endpoint.active
		if a.partial == nil {
			a.partial = map[*Peer][]byte{}
		}
		data := append(a.partial[p], mem.Bytes(payload, size)...)
		if a.partial[p] = data; left == 0 {
			delete(a.partial, p)
			a.deliver(activeMessage{p, id, data})
		}
	})
}
