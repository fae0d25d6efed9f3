package coll

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gompi/core/coll/board"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/internal/mem"
)

// A trial is one call, which all ranks draw alike.
type trial struct {
	seed, count, root, stride int
	inPlace, varying, planned bool
}

func drawTrial(random *rand.Rand, ranks int) trial {
	flip := func() bool { return random.IntN(2) == 0 }
	counts := []int{0, 1, 6, 7, random.IntN(40), random.IntN(400), random.IntN(3000)}
	return trial{random.IntN(1000), counts[random.IntN(len(counts))], random.IntN(ranks), 1 + random.IntN(3)/2, flip(), flip(), flip()}
}

func (c trial) word(from, to, i int) uint64 { return uint64(1 + c.seed<<48 + from<<36 + to<<24 + i) }

func (c trial) between(a, b int) int {
	if c.varying {
		return c.count * ((a + b + c.seed) % 3) / 2
	}
	return c.count
}

// A spread is blocks of words, with what their memory should come to hold.
type spread struct {
	Blocks
	got, want []uint64
	stride    int
}

func (m *member) spread(c trial, n, stride int, count func(peer int) int) *spread {
	s := &spread{Blocks: Blocks{Count: count(0), Type: spaced(m.t, datatype.Int64, stride)}, stride: stride}
	counts, displs, total := make([]int, n), make([]int, n), 0
	for i := range n {
		counts[i], displs[i] = count(i), total
		if total += counts[i]; c.varying {
			s.Counts, s.Displs, total = Wide(counts), Wide(displs), total+1
		}
	}
	s.Addr, s.got = m.words(total * stride)
	s.want = make([]uint64, len(s.got))
	return s
}

func (s *spread) set(into []uint64, block int, c trial, from, to int) {
	b := s.Block(block)
	for i := range b.Count {
		into[int(b.Addr-s.Addr)/8+i*s.stride] = c.word(from, to, i)
	}
}

func (s *spread) expect(block int, c trial, from, to int) { s.set(s.want, block, c, from, to) }

func (s *spread) fill(block int, c trial, from, to int) {
	s.set(s.got, block, c, from, to)
	s.expect(block, c, from, to)
}

func (m *member) verify(name string, c trial, err error, spreads ...*spread) {
	m.check(err)
	for _, s := range spreads {
		if !slices.Equal(s.got, s.want) {
			m.t.Errorf("rank %d: %s %+v gave wrong data", m.Rank(), name, c)
		}
	}
}

// oneAndMany returns the buffers of a collective in which each rank has one block for a hub.
func (m *member) oneAndMany(c trial, hub int) (one, many *spread) {
	one = m.spread(c, 1, 3-c.stride, func(int) int { return c.between(m.Rank(), hub) })
	return one, m.spread(c, m.size, c.stride, func(peer int) int { return c.between(peer, hub) })
}

func tryBcast(m *member, c trial) {
	s := m.spread(c, 1, 1+(c.stride+m.Rank())%2, func(int) int { return c.count })
	if s.expect(0, c, c.root, 0); m.Rank() == c.root {
		s.fill(0, c, c.root, 0)
	}
	if c.planned {
		m.verify("bcast", c, finish(m.PlanBcast(s.Block(0), c.root)), s)
	} else {
		m.verify("bcast", c, m.Bcast(s.Block(0), c.root), s)
	}
}

func tryGather(m *member, c trial) {
	one, many := m.oneAndMany(c, c.root)
	one.fill(0, c, m.Rank(), 0)
	send := one.Block(0)
	if m.Rank() == c.root {
		for rank := range m.size {
			many.expect(rank, c, rank, 0)
		}
		if c.inPlace {
			many.fill(c.root, c, c.root, 0)
			send.Addr = InPlace
		}
	}
	if c.planned {
		m.verify("gather", c, finish(m.planGather(send, &many.Blocks, c.root, !c.varying)), one, many)
	} else {
		m.verify("gather", c, m.gather(send, &many.Blocks, c.root, !c.varying), one, many)
	}
}

func tryScatter(m *member, c trial) {
	one, many := m.oneAndMany(c, c.root)
	for rank := range m.size {
		many.fill(rank, c, m.Rank(), rank)
	}
	recv := one.Block(0)
	if c.inPlace && m.Rank() == c.root {
		recv.Addr = InPlace
	} else {
		one.expect(0, c, c.root, m.Rank())
	}
	if c.planned || c.varying {
		m.verify("scatter", c, finish(m.planScatter(&many.Blocks, recv, c.root, !c.varying)), one, many)
	} else {
		m.verify("scatter", c, m.Scatter(&many.Blocks, recv, c.root), one, many)
	}
}

func tryAllgather(m *member, c trial) {
	one, many := m.oneAndMany(c, 0)
	one.fill(0, c, m.Rank(), 0)
	for rank := range m.size {
		many.expect(rank, c, rank, 0)
	}
	send := one.Block(0)
	if c.inPlace {
		many.fill(m.Rank(), c, m.Rank(), 0)
		send.Addr = InPlace
	}
	if c.planned {
		m.verify("allgather", c, finish(m.PlanAllgather(send, &many.Blocks)), one, many)
	} else {
		m.verify("allgather", c, m.Allgather(send, &many.Blocks), one, many)
	}
}

func tryAlltoall(m *member, c trial) {
	count := func(peer int) int { return c.between(m.Rank(), peer) }
	out, in := m.spread(c, m.size, 3-c.stride, count), m.spread(c, m.size, c.stride, count)
	source, send := out, &out.Blocks
	if c.inPlace {
		source, send = in, &Blocks{Addr: InPlace}
	}
	for rank := range m.size {
		source.fill(rank, c, m.Rank(), rank)
		in.expect(rank, c, rank, m.Rank())
	}
	if c.planned {
		m.verify("alltoall", c, finish(m.PlanAlltoall(send, &in.Blocks)), out, in)
	} else {
		m.verify("alltoall", c, m.Alltoall(send, &in.Blocks), out, in)
	}
}

// compose chains affine maps of 32-bit integers, which do not commute.
func compose(f, g uint64) uint64 {
	a, b := uint32(f>>32)|1, uint32(f)
	return uint64(a*(uint32(g>>32)|1))<<32 | uint64(a*uint32(g)+b)
}

func userOp(m *member, f func(x, y uint64) uint64, user op.User) *op.Op {
	user.Scratch = &m.pool.messages.Arena
	user.Function = func(in, inout mem.Addr, count int, t *datatype.Type) {
		for i := range count {
			right := mem.At[uint64](inout.Add(i * t.Extent()))
			*right = f(*mem.At[uint64](in.Add(i * t.Extent())), *right)
		}
	}
	return op.New(user)
}

func tryReduction(m *member, c trial) {
	const reduce, allreduce, scan, exscan, reduceScatter = 0, 1, 2, 3, 4
	kind, me := c.seed%5, m.Rank()
	o, f := op.Sum, func(x, y uint64) uint64 { return x + y }
	if c.seed%3 == 0 {
		o, f = userOp(m, compose, op.User{Whole: c.seed%2 == 0}), compose
	}
	limit := []int{m.size, m.size, me + 1, me, m.size}[kind]
	total, skipped, kept := c.count, 0, c.count
	blocks := m.spread(c, m.size, c.stride, func(rank int) int { return c.between(rank, 0) / 4 }).Blocks
	if kind == reduceScatter {
		total, skipped, kept = blocks.Items(0, m.size), blocks.Items(0, me), blocks.Items(me, me+1)
	} else if kind == reduce && me != c.root || limit == 0 {
		kept = 0
	}
	c.varying = false
	out, in := m.spread(c, 1, c.stride, func(int) int { return total }), m.spread(c, 1, c.stride, func(int) int { return total })
	source, send, recv := out, out.Addr, in.Block(0)
	if c.inPlace && (kind != reduce || me == c.root) {
		source, send = in, InPlace
	}
	source.fill(0, c, me, 0)
	for i := range kept {
		result := c.word(0, 0, skipped+i)
		for rank := 1; rank < limit; rank++ {
			result = f(result, c.word(rank, 0, skipped+i))
		}
		in.want[i*c.stride] = result
	}
	blocks.Addr = in.Addr

	var err error
	switch {
	case kind == reduceScatter:
		err = m.ReduceScatter(send, &blocks, o)
	case kind == reduce && c.planned:
		err = finish(m.PlanReduce(send, recv, o, c.root))
	case kind == reduce:
		err = m.Reduce(send, recv, o, c.root)
	case kind == allreduce && c.planned:
		err = finish(m.PlanAllreduce(send, recv, o))
	case kind == allreduce:
		err = m.Allreduce(send, recv, o)
	case c.planned:
		err = finish(m.planScan(send, recv, o, limit))
	default:
		err = m.scan(send, recv, o, limit)
	}
	m.verify(fmt.Sprint("reduction ", kind), c, err, out, in)
}

var tries = []func(*member, trial){tryBcast, tryGather, tryScatter, tryAllgather, tryAlltoall,
	tryReduction, tryReduction, tryReduction, tryReduction, func(m *member, _ trial) { m.check(m.Barrier()) }}

func TestRandomCallsOnALargeBoard(t *testing.T) {
	const ranks = board.ExchangeRanks + 1
	runTeam(t, oversubscribed.job(ranks, forcings["board"]), func(m *member) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 60 {
			m.startOver(false)
			tries[random.IntN(len(tries))](m, drawTrial(random, ranks))
		}
	})
}

// With fewer CPUs than ranks, waiting ranks never spin, and boards are shaped for taking turns. So here the ranks claim
// a CPU each, and have a thread each, which the kernel interrupts at any instruction.
func TestRandomCallsAmongSpinningRanks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(64))
	for _, l := range []layout{{1, 1, 1, 1, 3, false}, {1, 1, 1, 2, 2, false}, {1, 1, 1, 1, 8, false}, {1, 1, 1, 1, 17, false},
		{1, 2, 1, 3, 5, true}, {1, 1, 1, 1, 64, false}, {1, 2, 2, 2, 8, false}} {
		t.Run(l.String(), func(t *testing.T) {
			settings := env{"BOARD_AFTER": "0", "GOMPI_SPINS": "100", "GOMPI_YIELD_TIME": "50"}
			runTeam(t, machine{"", 1, l.place}.job(l.ranks(), settings), func(m *member) {
				random := rand.New(rand.NewPCG(4, uint64(m.size)))
				for range 40 + 1000/m.size {
					m.startOver(random.IntN(2) == 0)
					c := drawTrial(random, m.size)
					c.planned, c.count = false, min(c.count, 20_000/m.size)
					tries[random.IntN(len(tries))](m, c)
				}
			})
		})
	}
}

func TestRandomCallsUnderEveryAlgorithm(t *testing.T) {
	for i, machine := range machines {
		for name, forcing := range forcings {
			for _, ranks := range [][]int{{1, 2, 3, 7}, {2, 3, 4, 13}, {6, 11}, {8}, {16}, {9}, {7}}[i] {
				t.Run(fmt.Sprintf("%s/%s/%d", machine.name, name, ranks), func(t *testing.T) {
					runTeam(t, machine.job(ranks, forcing), func(m *member) {
						random := rand.New(rand.NewPCG(uint64(ranks), uint64(len(name)+i)))
						for range 70 {
							m.startOver(random.IntN(3*ranks) != m.Rank())
							tries[random.IntN(len(tries))](m, drawTrial(random, ranks))
						}
					})
				})
			}
		}
	}
}

// Terms of very different magnitudes make a sum's bits tell the order in which it was taken.
func TestSumsHaveTheSameBitsUnderEveryAlgorithm(t *testing.T) {
	const ranks, longest = 11, 700
	for _, machine := range machines[1:] {
		var lock sync.Mutex
		first := map[string]uint64{}
		for name, forcing := range forcings {
			runTeam(t, machine.job(ranks, forcing), func(m *member) {
				m.startOver(true)
				in, terms := m.words(longest)
				out, sums := m.words(longest)
				random := rand.New(rand.NewPCG(1, uint64(m.Rank())))
				for i := range terms {
					terms[i] = math.Float64bits(math.Ldexp(random.Float64()-0.5, random.IntN(40)))
				}
				compare := func(what string, skipped, count int, err error) {
					m.check(err)
					lock.Lock()
					defer lock.Unlock()
					for i, sum := range sums[:count] {
						key := fmt.Sprint(what, skipped+i)
						if want, seen := first[key]; seen && sum != want {
							t.Errorf("%s, %s: %s has other bits on rank %d", machine.name, name, key, m.Rank())
							return
						}
						first[key] = sum
					}
				}
				for root, count := range []int{1, 5, 60, longest} {
					recv := datatype.Buffer{Addr: out, Count: count, Type: datatype.Double}
					compare("sum ", 0, count, m.Allreduce(in, recv, op.Sum))
					compare("sum ", 0, count, finish(m.PlanAllreduce(in, recv, op.Sum)))
					if err := m.Reduce(in, recv, op.Sum, 3*root); m.Rank() == 3*root {
						compare("sum ", 0, count, err)
					}
					blocks := Equal(recv.Slice(0, count/ranks))
					compare("sum ", m.Rank()*blocks.Count, blocks.Count, m.ReduceScatter(in, blocks, op.Sum))
					compare(fmt.Sprint("prefix ", m.Rank()+1, " "), 0, count, m.Scan(in, recv, op.Sum))
					compare(fmt.Sprint("prefix ", m.Rank(), " "), 0, count*min(m.Rank(), 1), finish(m.PlanExscan(in, recv, op.Sum)))
				}
			})
		}
	}
}
