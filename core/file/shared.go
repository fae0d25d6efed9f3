package file

import (
	"cmp"

	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/rma"
	"gompi/internal/mem"
)

const wordSize = 8

// A sharedPointer is one word of a window on rank 0. On rank 0's host, moving it is one atomic
// instruction; from other hosts it is a message, which is served even while rank 0 computes.
// Either way there is no hidden file.
type sharedPointer struct {
	window *rma.Window
	arena  *mem.Arena
}

// open is collective. The ranks must synchronize before they use the pointer.
func (s *sharedPointer) open(windows *rma.Service, c *comm.Comm, position int) (err error) {
	if s.window, err = windows.Allocate(c, wordSize*number(c.Rank == 0), wordSize, nil); err != nil {
		return err
	}
	if word, size, _ := s.window.Memory(); size > 0 {
		*mem.At[int](word) = position
	}
	s.arena = &c.Registry.P2P.Arena
	return s.window.LockAll(rma.NoCheck)
}

// add moves the pointer, and returns where it was.
func (s *sharedPointer) add(etypes int) (int, error) {
	words := s.arena.Alloc(2 * wordSize)
	if words == 0 {
		return 0, noScratch(2 * wordSize)
	}
	defer s.arena.Free(words, 2*wordSize)
	*mem.At[int](words) = etypes
	before := words.Add(wordSize)
	err := cmp.Or(s.window.FetchAndOp(words, before, rma.Target{Count: 1, Type: datatype.Int64}, op.Sum), s.window.Flush(0))
	return *mem.At[int](before), err
}

// close is collective.
func (s *sharedPointer) close() error { return cmp.Or(s.window.UnlockAll(), s.window.Free()) }
