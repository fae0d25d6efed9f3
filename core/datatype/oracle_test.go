package datatype

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A typeMap is a type as the standard defines it: every element, written out.
type typeMap struct {
	elements []placed
	lbs, ubs []int // the markers
	ends     []int // of the items that it was made from, with their padding
}

type placed struct {
	scalar *Type
	at     int
}

func (m *typeMap) place(old typeMap, at, count int) {
	lb, extent := old.bounds()
	for i := range count {
		shift := at + i*extent
		if old.elements != nil {
			m.ends = append(m.ends, shift+lb+extent)
		}
		for _, e := range old.elements {
			m.elements = append(m.elements, placed{e.scalar, e.at + shift})
		}
		if old.lbs != nil {
			m.lbs = append(m.lbs, slices.Min(old.lbs)+shift)
			m.ubs = append(m.ubs, slices.Max(old.ubs)+shift)
		}
	}
}

func (m typeMap) resized(lb, extent int) typeMap {
	return typeMap{elements: m.elements, lbs: []int{lb}, ubs: []int{lb + extent}}
}

func (m typeMap) trueBounds() (lb, extent int) {
	if m.elements == nil {
		return 0, 0
	}
	lb, ub := math.MaxInt, math.MinInt
	for _, e := range m.elements {
		lb, ub = min(lb, e.at), max(ub, e.at+e.scalar.Size())
	}
	return lb, ub - lb
}

func (m typeMap) bounds() (lb, extent int) {
	if m.lbs != nil {
		return slices.Min(m.lbs), slices.Max(m.ubs) - slices.Min(m.lbs)
	}
	lb, extent = m.trueBounds()
	for _, end := range m.ends {
		extent = max(extent, end-lb)
	}
	for _, e := range m.elements {
		for extent%e.scalar.Format().Size() != 0 {
			extent++
		}
	}
	return lb, extent
}

// offsets returns the displacement of every byte of data, in order.
func (m typeMap) offsets() (offsets []int) {
	for _, e := range m.elements {
		for i := range e.scalar.Size() {
			offsets = append(offsets, e.at+i)
		}
	}
	return offsets
}

// A sample is one type, made both ways.
type sample struct {
	*Type
	model typeMap
	story string
}

var madeByTests []*Type

// recycleAll leaves the memory of all the types so far to the next ones.
func recycleAll() {
	for _, t := range madeByTests {
		if !t.freed {
			t.Free()
		}
	}
	madeByTests = madeByTests[:0]
	Reclaim()
}

func must(t *Type, err error) *Type {
	if err != nil {
		panic(err)
	}
	t.AllowRecycling()
	madeByTests = append(madeByTests, t)
	return t
}

type generator struct{ *rand.Rand }

func (g generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func (g generator) list(n, low, high int) (values []int) {
	for range n {
		values = append(values, g.between(low, high))
	}
	return values
}

// count is usually small, and sometimes beyond the limits of unrolling and batching.
func (g generator) count() int { return g.IntN([]int{3, 4, 5, 13, 40}[g.IntN(5)]) + min(g.IntN(8), 1) }

func (g generator) predefined() sample {
	switch g.IntN(12) {
	case 0:
		return sample{ShortInt, typeMap{elements: []placed{{Short, 0}, {Int, 4}}}, "short_int"}
	case 1:
		return sample{DoubleInt, typeMap{elements: []placed{{Double, 0}, {Int, 8}}}, "double_int"}
	}
	t := []*Type{Char, Short, Int, Long, Double, CFloatComplex, Integer16}[g.IntN(7)]
	return sample{t, typeMap{elements: []placed{{t, 0}}}, t.Name()}
}

func (g generator) sample(depth int) sample {
	if depth == 0 {
		return g.predefined()
	}
	old := g.sample(depth - 1)
	if len(old.model.elements) > 60 {
		return old
	}
	_, extent := old.model.bounds()
	var s sample
	count, length := g.count(), g.IntN(4)+g.IntN(2)
	lengths, places := g.list(count, 0, 3), g.places(count)
	switch kind := g.IntN(14); kind {
	case 0:
		s.Type, s.story = must(Contiguous(count, old.Type)), fmt.Sprint("contiguous ", count)
		s.model.place(old.model, 0, count)
	case 1, 2:
		stride := g.between(-6, 6)
		construct, unit := Vector, extent
		if kind == 2 {
			construct, unit, stride = Hvector, 1, g.between(-70, 70)
		}
		s.Type, s.story = must(construct(count, length, stride, old.Type)), fmt.Sprint("vector ", count, length, stride*unit)
		for i := range count {
			s.model.place(old.model, i*stride*unit, length)
		}
	case 3, 4, 5, 6:
		unit := []int{1, extent}[kind%2]
		if kind < 5 {
			s.Type = must(map[int]func([]int, []int, *Type) (*Type, error){3: Indexed, 4: Hindexed}[kind](lengths, places, old.Type))
		} else {
			s.Type = must(map[int]func(int, []int, *Type) (*Type, error){5: IndexedBlock, 6: HindexedBlock}[kind](length, places, old.Type))
			lengths = g.list(count, length, length)
		}
		s.story = fmt.Sprint("indexed ", lengths, places, unit)
		for i := range count {
			s.model.place(old.model, places[i]*unit, lengths[i])
		}
	case 7:
		return g.structure(depth)
	case 8:
		lb, extent := g.between(-16, 16), extent+g.between(-40, 40)
		s = sample{must(Resized(old.Type, lb, extent)), old.model.resized(lb, extent), fmt.Sprint("resized ", lb, extent)}
	case 9:
		s = g.subarray(old)
	case 10:
		s = g.darray(old)
	case 11:
		rows, columns := g.between(2, 20), g.between(1, 1+11/max(len(old.model.elements), 1))
		s.Type = must(Hvector(rows, 1, extent, must(Vector(columns, 1, rows+length, old.Type))))
		s.story = fmt.Sprint("transpose ", rows, columns, length)
		for i := range rows {
			var column typeMap
			for k := range columns {
				column.place(old.model, k*(rows+length)*extent, 1)
			}
			s.model.place(column, i*extent, 1)
		}
	case 12: // long runs, or short ones that mostly touch
		lengths, places = g.list(count, 1, []int{1, 24}[g.IntN(2)/max(len(old.model.elements), 1)]), make([]int, count)
		for i := range count {
			if i > 0 {
				places[i] = places[i-1] + lengths[i-1] + g.IntN(4)/3
			}
			s.model.place(old.model, places[i]*extent, lengths[i])
		}
		s.Type, s.story = must(Indexed(lengths, places, old.Type)), fmt.Sprint("indexed ", lengths, places)
	default:
		s = sample{must(Dup(old.Type), nil), old.model, "dup"}
	}
	s.story += " of " + old.story
	return s
}

// places returns displacements that are scattered, ascending or evenly spaced.
func (g generator) places(n int) []int {
	places := g.list(n, -40, 40)
	switch stride := g.between(-9, 9); g.IntN(3) {
	case 0:
		slices.Sort(places)
	case 1:
		for i := range places {
			places[i] = places[0] + i*stride
		}
	}
	return places
}

func (g generator) structure(depth int) (s sample) {
	var lengths, places []int
	var types []*Type
	at := g.between(-20, 20)
	for range g.IntN(5) {
		member, length := g.sample(g.IntN(depth)), g.IntN(4)
		lengths, places, types = append(lengths, length), append(places, at), append(types, member.Type)
		s.model.place(member.model, at, length)
		s.story += fmt.Sprint(length, " at ", at, " of ", member.story, "; ")
		at += length*member.Extent() + g.IntN(2)*g.between(-4, 12)
	}
	s.Type, s.story = must(Struct(lengths, places, types)), "{"+s.story+"}"
	return s
}

// arrayMap goes through a whole array in memory order, and keeps the cells whose every index is chosen.
func arrayMap(old typeMap, sizes []int, order Order, chosen func(d, index int) bool) (m typeMap) {
	_, extent := old.bounds()
	cells := 1
	for _, size := range sizes {
		cells *= size
	}
	for cell := range cells {
		keep, rest := true, cell
		for d := range sizes {
			if order == OrderC {
				d = len(sizes) - 1 - d
			}
			keep, rest = keep && chosen(d, rest%sizes[d]), rest/sizes[d]
		}
		if keep {
			m.place(old, cell*extent, 1)
		}
	}
	return m.resized(0, cells*extent)
}

func (g generator) subarray(old sample) sample {
	sizes, order := g.list(g.between(1, 3), 1, 6), Order(g.IntN(2))
	var subsizes, starts []int
	for _, size := range sizes {
		subsize := g.between(min(g.IntN(10), 1), size)
		subsizes, starts = append(subsizes, subsize), append(starts, g.between(0, size-subsize))
	}
	model := arrayMap(old.model, sizes, order, func(d, i int) bool { return i >= starts[d] && i < starts[d]+subsizes[d] })
	return sample{must(Subarray(sizes, subsizes, starts, order, old.Type)), model, fmt.Sprint("subarray ", sizes, subsizes, starts, order)}
}

func (g generator) darray(old sample) sample {
	sizes, order := g.list(g.between(1, 3), 1, 9), Order(g.IntN(2))
	var axes []Axis
	var blocks, coordinates []int
	size, rank := 1, 0
	for _, n := range sizes {
		a := Axis{n, Distribution(g.IntN(3)), DefaultBlock, g.between(1, 3)}
		block := 1
		switch a.Distribution {
		case DistributeNone:
			a.Processes, block = 1, n
		case DistributeBlock:
			block = (n + a.Processes - 1) / a.Processes
		default:
		}
		if g.IntN(2) == 0 {
			block += g.IntN(3)
			a.Block = block
		}
		coordinate := g.IntN(a.Processes)
		axes, blocks, coordinates = append(axes, a), append(blocks, block), append(coordinates, coordinate)
		size, rank = size*a.Processes, rank*a.Processes+coordinate
	}
	model := arrayMap(old.model, sizes, order, func(d, i int) bool { return i/blocks[d]%axes[d].Processes == coordinates[d] })
	return sample{must(Darray(size, rank, axes, order, old.Type)), model, fmt.Sprint("darray ", rank, axes, order)}
}

// eachSample checks some items of many random types. The map that it passes is of all the items.
func eachSample(t *testing.T, samples int, check func(g generator, s sample, count int, all typeMap) error) {
	t.Helper()
	for seed := range uint64(samples) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		recycleAll()
		s := g.sample(g.IntN(5))
		for _, part := range madeByTests { // which s must keep alive
			if part != s.Type {
				part.Free()
			}
		}
		Reclaim()
		g.sample(2)
		count := min(g.count(), 1+600/(1+len(s.model.elements)))
		var all typeMap
		all.place(s.model, 0, count)
		if err := check(g, s, count, all); err != nil {
			t.Fatalf("seed %d, %d of %s: %v", seed, count, s.story, err)
		}
	}
}
