package shmem

import (
	"math"
	"sync"
	"testing"
)

func TestATicketIsClaimedOnce(t *testing.T) {
	var c Claims
	first := uint32(math.MaxUint32 - 3*Tickets + 1)
	for i := range c.tickets {
		c.tickets[i].Store(first - Tickets + uint32(i))
	}
	for ticket := first; ticket != 3*Tickets; ticket++ {
		if !c.ClaimTicket(ticket) || c.ClaimTicket(ticket) || c.ClaimTicket(ticket-Tickets) {
			t.Fatalf("ticket %d, or the one before it in its word, was not claimed exactly once", ticket)
		}
	}
}

func TestBlocksAreClaimedOnce(t *testing.T) {
	const blocks = 100_000
	var c Claims
	late := c.BeginCopy(0)
	number := c.BeginCopy(blocks)
	if c.ClaimBlock(late) {
		t.Error("a late helper got a block of the next copy")
	}
	var ends sync.WaitGroup
	var got [2]int
	for i := range got {
		ends.Go(func() {
			for c.ClaimBlock(number) {
				got[i]++
			}
		})
	}
	if ends.Wait(); got[0]+got[1] != blocks {
		t.Errorf("the ends got %v of %d blocks", got, blocks)
	}
}
