package shmem

import (
	"sync/atomic"

	"gompi/internal/mem"
)

// Tickets is how many tickets of one ring may be unclaimed at a time.
const Tickets = 32

// Claims are the words by which the two ends of a ring agree which of them does a piece of work,
// without waiting for each other. A ticket is a single piece. A shared copy is many, called blocks.
// Both ends change the words, by atomic operations alone.
type Claims struct {
	tickets [Tickets]atomic.Uint32 // the last ticket claimed, by its number modulo Tickets

	// Both words have the shared copy's number in the high half, so that an end which comes too
	// late cannot disturb the next copy.
	left   atomic.Uint64 // blocks that nobody has taken
	_      [2*mem.CacheLine - 8]byte
	helped atomic.Uint64 // blocks that the ring's sender has finished
	_      [2*mem.CacheLine - 8]byte
}

// Claims returns the ring's claims.
func (r *ring) Claims() *Claims { return &r.header.claims }

// ClaimTicket reports whether the caller is the first to claim a ticket. Tickets are issued in order
// from 1, and each only when the one that came Tickets before it has been claimed.
func (c *Claims) ClaimTicket(ticket uint32) bool {
	word := &c.tickets[ticket%Tickets]
	last := word.Load()
	return int32(ticket-last) > 0 && word.CompareAndSwap(last, ticket)
}

// BeginCopy starts a shared copy and returns its number. The receiver calls it, once the last copy
// is over.
func (c *Claims) BeginCopy(blocks int) uint32 {
	number := uint32(c.left.Load()>>32) + 1
	c.left.Store(uint64(number)<<32 | uint64(blocks))
	return number
}

// ClaimBlock reports whether the caller has got one more block of a shared copy.
func (c *Claims) ClaimBlock(number uint32) bool {
	for {
		left := c.left.Load()
		if uint32(left>>32) != number || uint32(left) == 0 {
			return false
		}
		if c.left.CompareAndSwap(left, left-1) {
			return true
		}
	}
}

// SetHelped publishes that the sender has finished so many blocks, which is at least one.
func (c *Claims) SetHelped(number uint32, blocks int) {
	c.helped.Store(uint64(number)<<32 | uint64(blocks))
}

// Helped reports whether the sender has finished so many blocks.
func (c *Claims) Helped(number uint32, blocks int) bool {
	return blocks == 0 || c.helped.Load() == uint64(number)<<32|uint64(blocks)
}
