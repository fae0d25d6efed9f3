package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A mappedPlan is the state of mapped.go's reduction in a schedule. It lies in scratch memory.
type mappedPlan struct {
	mappedReduction
	ranks   int
	closing int      // the steps between the reduction itself and those of the other algorithm
	tables  mem.Addr // for each rank: its sharedVectors; then its operand; its failure; its closes
}

func (m *mappedPlan) all() []sharedVectors { return mem.Slice[sharedVectors](m.tables, m.ranks) }

func (m *mappedPlan) column(i int) mem.Addr {
	return m.tables.Add(m.ranks * (mem.SizeOf[sharedVectors]() + 8*i))
}

func (m *mappedPlan) failures() []int { return mem.Slice[int](m.column(1), m.ranks) }

// tryMapped adds the steps of a mapped reduction. If it succeeds, it ends the schedule.
func (p *plan) tryMapped(reduction mappedReduction) {
	n := p.team.size
	state := p.Scratch(mem.SizeOf[mappedPlan]() + n*(mem.SizeOf[sharedVectors]()+3*8))
	if state == 0 {
		return
	}
	m := mem.At[mappedPlan](state)
	*m = mappedPlan{mappedReduction: reduction, ranks: n, tables: state.Add(mem.SizeOf[mappedPlan]())}
	p.Call(shareStep, state)
	p.tellAll(m.tables, mem.SizeOf[sharedVectors]())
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
	m.share(s.Space())
	clear(m.all())
	m.all()[m.me] = m.own
	return 0, nil
}

func reduceStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	if !m.possible(m.all()) {
		m.unshare(s.Space())
		for rank, v := range m.all() {
			if v.size != m.size {
				return sched.Rest, sched.Mismatch(v.size, m.size, rank)
			}
		}
		return m.closing, nil
	}
	o := operands{mem.Slice[mem.Addr](m.column(0), m.ranks), mem.Slice[uint8](m.column(2), m.ranks)}
	for rank := range o.closes {
		o.closes[rank] = uint8(closes(rank, m.ranks))
	}
	err := m.reduceSlice(s.Space(), &s.Reducer, &o, m.all())
	m.failures()[m.me] = failure(err)
	return 0, err
}

func collectStep(s *sched.Schedule, state mem.Addr) (int, error) {
	m := mem.At[mappedPlan](state)
	m.collect(s.Space(), &s.Reducer, m.ranks)
	m.unshare(s.Space())
	for rank, failed := range m.failures() {
		if failed != 0 {
			return sched.Rest, errPartFailed(rank)
		}
	}
	return sched.Rest, nil
}
