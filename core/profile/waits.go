package profile

import (
	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/ticks"
)

// This file decides for whom a call has waited.

// everyone stands for the ranks of a collective operation, where a rank of MPI_COMM_WORLD is expected.
const everyone = -2

// awaitedRequests describes the requests of a call as they were when it first had to wait. Afterwards
// those that are complete no longer know their communicators.
type awaitedRequests struct {
	list []awaitedRequest // one for each of the record's, or none
	// first is the first that was pending when the call last began to wait. If the call waits for all,
	// this one was therefore among the last to complete.
	first int
}

type awaitedRequest struct {
	pending bool
	comm    *comm.Comm
	peer    int // in MPI_COMM_WORLD, everyone, or diag.Any
}

// WaitBegins implements progress.WaitObserver. Its work is done in time that the rank has to spare.
func (p *Profiler) WaitBegins() {
	if p.latest == nil || len(p.latest.record.Requests) == 0 {
		return
	}
	a, requests := &p.latest.awaited, p.latest.record.Requests
	if len(a.list) == 0 {
		for a.first = 0; len(a.list) < len(requests); {
			a.list = door.Append(a.list, p.describeRequest(requests[len(a.list)].Request))
		}
	}
	for a.first < len(requests)-1 && !requests[a.first].Pending() {
		a.first++
	}
}

func (p *Profiler) describeRequest(r *request.Request) awaitedRequest {
	on, _ := r.Owner.(*comm.Comm)
	a := awaitedRequest{r.Pending(), on, diag.Any}
	if !a.pending || on == nil {
		return a
	}
	switch transfer, ok := p2p.FirstPending(r); {
	case !ok:
		if _, partitioned := r.Operation().(*p2p.Partitioned); !partitioned {
			a.peer = everyone
		}
	case transfer.Sending:
		a.peer = p.worldRankOf(transfer.Peer)
	default:
		a.peer = p.worldRank(on.Peers, transfer.Source)
	}
	return a
}

func (p *Profiler) countWait(m *Measurement, u *usage, waited ticks.Ticks) {
	u.waiting += waited
	switch peer := p.awaitedPeer(m, u); {
	case peer == everyone:
		u.waitingInCollective += waited
	case peer >= 0 && peer != p.self:
		u.addDelay(peer, waited)
	}
}

// awaitedPeer returns a rank of MPI_COMM_WORLD, everyone, or diag.Any if it is not known.
func (p *Profiler) awaitedPeer(m *Measurement, u *usage) int {
	switch c := m.record; {
	case c.Refused:
	case len(m.awaited.list) > 0:
		return p.peerOfRequests(&m.awaited, c.Requests)
	case (c.Kind == call.Bcast || c.Kind == call.Scatter) && c.Root >= 0 && !c.Comm.Team.IsRoot(c.Root):
		return p.worldRank(c.Comm.Peers, c.Root)
	case u.collective:
		return everyone
	case c.Window != nil:
		return p.worldRank(c.Window.Group(), c.Target.Rank)
	case c.Comm == nil:
	case c.From.Rank == request.AnySource:
		return p.worldRank(c.Comm.Peers, c.Matched.Rank)
	case c.From.Named(): // Of a call that sends and receives, it is mostly the receive that waits.
		return p.worldRank(c.Comm.Peers, c.From.Rank)
	default:
		return p.worldRank(c.Comm.Peers, c.To.Rank)
	}
	return diag.Any
}

// peerOfRequests chooses the request that ended the wait, or one that is pending if none did.
func (p *Profiler) peerOfRequests(a *awaitedRequests, requests []call.Request) int {
	chosen := a.first
	for i := a.first; i < len(requests); i++ {
		if a.list[i].pending && !requests[i].Pending() {
			chosen = i
			break
		}
	}
	r := a.list[chosen]
	if r.peer == diag.Any && r.comm != nil && !requests[chosen].Pending() {
		return p.worldRank(r.comm.Peers, requests[chosen].Status.Source)
	}
	return r.peer
}
