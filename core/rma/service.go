package rma

import (
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A Service holds what the windows of one rank share: their heap, spare packets and the progress thread.
type Service struct {
	heap      heap
	allocated door.Map[mem.Addr, int] // the sizes of the blocks of MPI_Alloc_mem
	windows   map[*Window]bool
	private   map[*Window]bool // the windows in which this rank has memory that others cannot map

	p2p      *p2p.Endpoint
	progress *progress.Loop

	scratch     *scratch
	freePackets *packet
	fetches     []*fetch // all, by the token in their packets
	freeFetches *fetch
}

// scratch holds packed pieces of scattered buffers, and the operands of a kernel.
type scratch struct {
	operands, results [pieceSize]byte
	before, after     [batchSize / 8]uint64
	word              uint64
}

// NewService returns the service of a rank. It takes no memory until the first window.
func NewService(messages *p2p.Endpoint) *Service {
	s := &Service{p2p: messages, progress: messages.Progress, windows: map[*Window]bool{}}
	messages.Faults.Observe(s.reviewFailures)
	s.heap.space, messages.Space.Exposed = messages.Space, s.exposes
	return s
}

// reserve returns scratch memory for a step that has nobody to report to, such as an answer. The
// amounts are small and bounded, so a process that cannot have them has no future anyway.
func (s *Service) reserve(size int) mem.Addr {
	addr := s.p2p.Arena.Alloc(size)
	if addr == 0 {
		door.Abort(1, "there is no memory left for one-sided communication")
	}
	return addr
}

func (s *scratch) operandsAt() mem.Addr { return mem.Of(&s.operands) }
func (s *scratch) resultsAt() mem.Addr  { return mem.Of(&s.results) }
