package coll

import (
	"gompi/core/coll/board"
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A mappedPlan is the state of a board.Mapped reduction in a schedule, where the ranks tell each other by messages
// what they would otherwise post on a board. It lies in scratch memory, and is followed there by its tables.
type mappedPlan struct {
	board.Mapped
	rank, ranks int
	closing     int // the number of steps between the reduction itself and the steps of the other algorithm
}

// The tables have an entry for each rank. After that of locations come these, with a word for each entry.
const (
	failuresTable = iota
	operandsTable
	mergesTable
	wordTables
)

func (m *mappedPlan) locations() []board.Locations {
	return mem.Slice[board.Locations](mem.Of(m).Add(mem.SizeOf[mappedPlan]()), m.ranks)
}

func (m *mappedPlan) table(i int) mem.Addr {
	return mem.Of(&m.locations()[0]).Add(m.ranks * (mem.SizeOf[board.Locations]() + 8*i))
}

func (m *mappedPlan) failures() []bool { return mem.Slice[bool](m.table(failuresTable), m.ranks) }

// tryMapped adds the steps of a mapped reduction. If all buffers can be mapped, those steps end the schedule. If not,
// it goes on to the steps that the caller adds next.
func (p *plan) tryMapped(v *sched.Vector, root int) {
	t := p.team
	state := p.Scratch(mem.SizeOf[mappedPlan]() + t.size*(mem.SizeOf[board.Locations]()+8*wordTables))
	if state == 0 {
		return
	}
	m := mem.At[mappedPlan](state)
	*m = mappedPlan{Mapped: board.NewMapped(v, t.Rank(), root, t.prefersMapped(v)), rank: t.Rank(), ranks: t.size}
	p.Call(shareStep, state)
	p.tellAll(mem.Of(&m.locations()[0]), mem.SizeOf[board.Locations]())
	p.Call(reduceStep, state)
	before := len(p.Steps())
	p.tellAll(m.table(failuresTable), 1)
	p.Call(collectStep, state)
	m.closing = len(p.Steps()) - before
}

// tellAll allgathers a table with an entry of size bytes for each rank, in place.
func (p *plan) tellAll(table mem.Addr, size int) {
	blocks := Equal(datatype.Bytes(table, size))
	p.allgatherFlat(blocks.Block(p.team.Rank()), blocks)
}

func shareStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	m.Share(s.Messages().Space)
	clear(m.locations())
	m.locations()[m.rank] = m.Own
	return 0, nil
}

// giveUp returns the error of a schedule that a failure has ended, once no other rank can reach its buffers.
func (m *mappedPlan) giveUp(s *sched.Schedule) error {
	err := s.Guard().Err()
	if err != nil {
		if m.Shared() {
			s.Guard().Quiesce()
		}
		m.Unshare(s.Messages().Space)
	}
	return err
}

func reduceStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	if err := m.giveUp(s); err != nil {
		return sched.Rest, err
	}
	if !m.Possible(m.locations()) {
		m.Unshare(s.Messages().Space)
		for rank, v := range m.locations() {
			if v.Size != m.Own.Size {
				return sched.Rest, sched.Mismatch(v.Size, m.Own.Size, rank)
			}
		}
		return m.closing, nil
	}
	merges := mem.Slice[uint8](m.table(mergesTable), m.ranks)
	for rank := range merges {
		merges[rank] = uint8(tree.Merges(rank, m.ranks))
	}
	err := m.ReduceSlice(s.Messages(), &s.Reducer, m.locations(), mem.Slice[mem.Addr](m.table(operandsTable), m.ranks), merges)
	m.failures()[m.rank] = err != nil
	return 0, err
}

func collectStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	if err := m.giveUp(s); err != nil {
		return sched.Rest, err
	}
	m.Collect(s.Messages().Space, &s.Reducer, m.ranks)
	m.Unshare(s.Messages().Space)
	for rank, failed := range m.failures() {
		if failed {
			return sched.Rest, board.ErrPartFailed(rank)
		}
	}
	return sched.Rest, nil
}
