package fault

import "gompi/core/group"

// The kinds of notice, with what follows the kind and an ID in each.
const (
	noticeRevoked  uint64 = iota // nothing
	noticeQuiesce                // whether the domain is revoked, or only its collectives have failed
	noticeQuiet                  // nothing: it answers noticeQuiesce
	noticeFailures               // ranks of the job
	noticeVote                   // a ballot
	noticePropose                // a ballot
	noticeAccept                 // nothing
	noticeCommit                 // a ballot, or nothing if it is the one that the receiver accepted
	noticeLateVote               // a ballot, from a member that has accepted the proposal of a coordinator that is gone
)

type notice struct {
	from group.Proc
	kind uint64
	id   ID
	body []uint64
}

// Receive takes a notice that has arrived. It is handled later, by the progress loop.
func (m *Monitor) Receive(from group.Proc, words []uint64) {
	m.inbox = append(m.inbox, notice{from, words[0], ID(words[1]), words[2:]})
	m.loop.Schedule(&m.job)
}

func (m *Monitor) notify(to group.Proc, kind uint64, id ID, body ...uint64) {
	if to != m.self && !m.Gone(to) {
		m.transport.Notify(to, append([]uint64{kind, uint64(id)}, body...))
	}
}

func (m *Monitor) handle(n notice) {
	switch n.kind {
	case noticeRevoked:
		m.makeVoid(n.id, errRevoked())
	case noticeQuiesce:
		m.onQuiesce(n)
	case noticeQuiet:
		delete(m.unanswered, question{n.id, n.from})
	case noticeFailures:
		m.onFailures(n)
	default:
		m.onAgreement(n)
	}
}
