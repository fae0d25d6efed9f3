package coll

import (
	"gompi/core/coll/board"
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A mappedPlan is the state of mapped.go's reduction in a schedule. It lies in scratch memory.
type mappedPlan struct {
	board.Mapped
	rank, ranks int
	closing     int      // the steps between the reduction itself and those of the other algorithm
	tables      mem.Addr // for each rank: its board.Locations; then its operand; its failure; its merges
}

func (m *mappedPlan) all() []board.Locations { return mem.Slice[board.Locations](m.tables, m.ranks) }

func (m *mappedPlan) column(i int) mem.Addr {
	return m.tables.Add(m.ranks * (mem.SizeOf[board.Locations]() + 8*i))
}

func (m *mappedPlan) failures() []int { return mem.Slice[int](m.column(1), m.ranks) }

// tryMapped adds the steps of a mapped reduction. If it succeeds, it ends the schedule.
func (p *plan) tryMapped(reduction board.Mapped) {
	n := p.team.size
	state := p.Scratch(mem.SizeOf[mappedPlan]() + n*(mem.SizeOf[board.Locations]()+3*8))
	if state == 0 {
		return
	}
	m := mem.At[mappedPlan](state)
	*m = mappedPlan{Mapped: reduction, rank: p.team.Rank(), ranks: n, tables: state.Add(mem.SizeOf[mappedPlan]())}
	p.Call(shareStep, state)
	p.tellAll(m.tables, mem.SizeOf[board.Locations]())
	p.Call(reduceStep, state)
	before := len(p.Steps())
	p.tellAll(m.column(1), 8)
	p.Call(collectStep, state)
	m.closing = len(p.Steps()) - before
}

// tellAll fills a table that has an entry for each rank, of which each knows its own.
func (p *plan) tellAll(table mem.Addr, size int) {
	blocks := Equal(datatype.Bytes(table, size))
	p.allgatherFlat(blocks.Block(p.team.Rank()), blocks)
}

func shareStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	m.Share(s.Space())
	clear(m.all())
	m.all()[m.rank] = m.Own
	return 0, nil
}

// giveUp returns the error of a schedule that a failure has ended, once no other rank can reach its buffers.
func (m *mappedPlan) giveUp(s *sched.Schedule) error {
	err := s.Guard().Err()
	if err != nil {
		if m.Own != (board.Locations{Size: m.Size}) {
			s.Guard().Quiesce()
		}
		m.Unshare(s.Space())
	}
	return err
}

func reduceStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	if err := m.giveUp(s); err != nil {
		return sched.Rest, err
	}
	if !m.Possible(m.all()) {
		m.Unshare(s.Space())
		for rank, v := range m.all() {
			if v.Size != m.Size {
				return sched.Rest, sched.Mismatch(v.Size, m.Size, rank)
			}
		}
		return m.closing, nil
	}
	o := board.Operands{At: mem.Slice[mem.Addr](m.column(0), m.ranks), Merges: mem.Slice[uint8](m.column(2), m.ranks)}
	for rank := range o.Merges {
		o.Merges[rank] = uint8(tree.Merges(rank, m.ranks))
	}
	err := m.ReduceSlice(s.Space(), &s.Reducer, &o, m.all())
	m.failures()[m.rank] = board.Failure(err)
	return 0, err
}

func collectStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	if err := m.giveUp(s); err != nil {
		return sched.Rest, err
	}
	m.Collect(s.Space(), &s.Reducer, m.ranks)
	m.Unshare(s.Space())
	for rank, failed := range m.failures() {
		if failed != 0 {
			return sched.Rest, board.ErrPartFailed(rank)
		}
	}
	return sched.Rest, nil
}
