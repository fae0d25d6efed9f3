package p2p_test

import (
	"bytes"
	"testing"
	"time"

	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/internal/mem"
)

const invitedSize, invitedTag = 200 << 10, 7

// withInvitation has rank 1 post a receive and do more with it, and then stay outside the engine until
// rank 0's long send has returned or its patience ends. It reports which came first.
func withInvitation(t *testing.T, tag int, patience time.Duration, more func(*p2p.Transfer)) (returned bool) {
	data, posted, sent := content(1, invitedSize), make(chan struct{}), make(chan struct{})
	p2ptest.Job{Ranks: 2}.Run(t, func(e *p2p.Engine, world *p2p.Channel) {
		greeting, b := bufferOf(t, []byte{1}), bufferOf(t, make([]byte, invitedSize))
		if world.Rank == 0 {
			first := e.Send(world, greeting, 1, 0, p2p.Standard)
			<-posted
			if err := e.Send(world, bufferOf(t, data), 1, invitedTag, p2p.Standard); first != nil || err != nil {
				t.Error(first, err)
			}
			close(sent)
			return
		}
		e.Recv(world, greeting, 0, 0)
		receive := e.Irecv(world, b, 0, tag)
		more(receive)
		close(posted)
		select {
		case <-sent:
			returned = true
		case <-time.After(patience):
		}
		if receive.Status.Cancelled || tag != invitedTag && tag != p2p.AnyTag {
			receive = e.Irecv(world, b, 0, invitedTag)
		}
		if got := receive.Collect(); got.Err != nil || !bytes.Equal(mem.Bytes(b.Addr, got.Bytes), data) {
			t.Errorf("the message is wrong: %+v", got)
		}
	})
	return returned
}

func TestAnInvitedSendNeedsNoAnswer(t *testing.T) {
	for _, tag := range []int{invitedTag, p2p.AnyTag} {
		if !withInvitation(t, tag, time.Minute, func(*p2p.Transfer) {}) {
			t.Errorf("the send waited for a receive with tag %d that was posted", tag)
		}
	}
}

func TestAnInvitationIsForOneTag(t *testing.T) {
	if withInvitation(t, invitedTag+1, 20*time.Millisecond, func(*p2p.Transfer) {}) {
		t.Error("the send did not wait for its own receive")
	}
}

func TestACancelledInvitationLosesNothing(t *testing.T) {
	withInvitation(t, invitedTag, time.Minute, func(receive *p2p.Transfer) {
		if err := receive.Request.Cancel(); err != nil || !receive.Status.Cancelled {
			t.Errorf("the receive was not cancelled: %v", err)
		}
	})
}
