package p2p

// A rendezvous spends a round trip to learn that a receive is posted. So a long receive from one source
// says that beforehand, and a blocking send that finds itself invited pushes its data at once.
//
// An invitation is a hint. If it misleads, the message is held like any other that comes early.

// longestInvited is where a round trip no longer counts beside the copies.
const longestInvited = 1 << 20

func (v envelope) key() uint32 { return uint32(mix(uint64(v.context) ^ v.label)) }

// invite follows the posting of a receive that is longer than the eager limit.
func (e *Engine) invite(ch *Channel, source, tag int) {
	if source == AnySource || e.kernelCopy == kernelCopyAlways {
		return
	}
	if p := e.peers[ch.Peers.Proc(source)]; p != nil && p.in != nil {
		p.in.Invite(envelopeOf(ch.Context, source, tag).key())
	}
}

// invites reports whether a receive of the peer waits for a message that would otherwise be a rendezvous.
func (p *Peer) invites(v envelope, size int) bool {
	return size > p.engine.eagerLimit && size <= longestInvited && (p.out.Invited(v.key()) || p.out.Invited(v.as(anyTag).key()))
}
