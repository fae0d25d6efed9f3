//go:build countaccesses

package coll

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"gompi/core/coll/board"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/internal/mem"
	"gompi/shmem"
)

// The distances between a rank and the owner of some memory.
const (
	own = iota
	sameCache
	sameNode
	sameSocket
	otherSocket
	distances
)

func (l layout) distance(a, b int) int {
	switch p, q := l.place(a), l.place(b); {
	case a == b:
		return own
	case p.L3 == q.L3:
		return sameCache
	case p.Node == q.Node:
		return sameNode
	case p.Socket == q.Socket:
		return sameSocket
	}
	return otherSocket
}

// A tally is what the ranks touch in one collective. Lines are those of flags, which may carry a few bytes too. All
// else is data, and is counted in bytes.
type tally struct {
	lines, readers   int            // the most lines that a rank reads, and the most ranks that read a line
	linesAt, bytesAt [distances]int // the most of each that a rank reads at a distance
	most, mean       int            // of the data that a rank reads and writes
	crossed          int            // the most data that one NUMA node reads from one other
	entered          int            // the most data that one NUMA node reads from all others
	flagsCrossed     int            // the number of times that a rank reads a line of flags from another NUMA node
}

// A counter runs collectives on a described machine, and records the accesses of each.
type counter struct {
	layout
	accesses [][]board.Access // by rank
	buffers  []shmem.Location // where each rank's mappable memory starts
	members  []*member
}

// observe finds the owner of any memory outside the board, which is this rank unless it has mapped another's.
func (c *counter) observe(a board.Access) {
	if a.Slot < 0 {
		a.Slot, a.Offset = a.Rank, -1
		if at := c.members[a.Rank].pool.messages.Space.Locate(a.Addr, a.Size); at != 0 {
			a.Slot = slices.IndexFunc(c.buffers, func(start shmem.Location) bool { return at-start < memberMemory })
		}
	}
	if a.Size > 0 {
		c.accesses[a.Rank] = append(c.accesses[a.Rank], a)
	}
}

func (c *counter) tally(t *testing.T) (y tally) {
	readers, crossed, entered := map[int]int{}, map[[2]int32]int{}, map[int32]int{}
	for rank, accesses := range c.accesses {
		var linesAt, bytesAt [distances]int
		lines, moved := map[int]bool{}, 0
		for _, a := range accesses {
			d := c.distance(rank, a.Slot)
			if !a.Flag {
				moved += a.Size
			}
			switch line := a.Offset / mem.CacheLine; {
			case a.Write && d != own:
				t.Errorf("rank %d writes to the memory of rank %d", rank, a.Slot)
			case a.Write || a.Flag && lines[line]: // a line that the rank reads again is in its cache
			case a.Flag:
				lines[line] = true
				linesAt[d]++
				readers[line]++
				if y.readers = max(y.readers, readers[line]); d > sameNode {
					y.flagsCrossed++
				}
			default:
				if bytesAt[d] += a.Size; d > sameNode {
					to := c.place(rank).Node
					way := [2]int32{c.place(a.Slot).Node, to}
					crossed[way], entered[to] = crossed[way]+a.Size, entered[to]+a.Size
					y.crossed, y.entered = max(y.crossed, crossed[way]), max(y.entered, entered[to])
				}
			}
		}
		for d := range distances {
			y.linesAt[d], y.bytesAt[d] = max(y.linesAt[d], linesAt[d]), max(y.bytesAt[d], bytesAt[d])
		}
		y.lines, y.most, y.mean = max(y.lines, len(lines)), max(y.most, moved), y.mean+moved
		c.accesses[rank] = nil
	}
	y.mean /= len(c.accesses)
	return y
}

// A countedCall is a collective, and the limits that it must keep.
type countedCall struct {
	name    string
	repeats int // each of which is held to the limits
	mapped  bool
	call    func(m *member, in, out mem.Addr) error
	holds   func(y tally) bool
}

func (c *counter) run(t *testing.T, calls []countedCall) {
	n := c.ranks()
	c.accesses, c.buffers, c.members = make([][]board.Access, n), make([]shmem.Location, n), make([]*member, n)
	board.Observe = c.observe
	// The ranks stop between calls, while the last to arrive adds up the accesses.
	gates, arrived := sync.Map{}, atomic.Int64{}
	meet := func(then func()) {
		number := arrived.Add(1)
		gate, _ := gates.LoadOrStore((number-1)/int64(n), make(chan bool))
		if number%int64(n) == 0 {
			then()
			close(gate.(chan bool))
		}
		<-gate.(chan bool)
	}
	runTeam(t, machine{"", 1, c.place}.job(n, env{"BOARD_AFTER": "0"}), func(m *member) {
		m.startOver(true)
		c.members[m.Rank()], c.buffers[m.Rank()] = m, m.pool.messages.Space.Locate(m.mappable, memberMemory)
		m.check(m.Barrier())
		for _, call := range calls {
			m.startOver(call.mapped)
			m.check(m.Barrier())
			meet(func() { clear(c.accesses) })
			for repeat := range call.repeats {
				m.check(call.call(m, m.memory, m.memory.Add(memberMemory/2)))
				meet(func() {
					if y := c.tally(t); !call.holds(y) {
						t.Errorf("%s, call %d: %+v", call.name, repeat, y)
					} else if repeat == 0 {
						t.Logf("%s: %+v", call.name, y)
					}
				})
			}
		}
	})
}

// TestCounts holds the collectives on a board to the table of counts in docs/collectives.md.
func TestCounts(t *testing.T) {
	const long, block = 128 << 10, 1 << 10
	doubles := func(addr mem.Addr, size int) datatype.Buffer {
		return datatype.Buffer{Addr: addr, Count: size / 8, Type: datatype.Double}
	}
	allreduce := func(size int) func(*member, mem.Addr, mem.Addr) error {
		return func(m *member, in, out mem.Addr) error { return m.Allreduce(in, doubles(out, size), op.Sum) }
	}
	bcast := func(m *member, _, out mem.Addr) error { return m.Bcast(doubles(out, long), m.size*2/3) }
	fewLines := func(y tally) bool { return y.lines <= 32 && y.readers <= 16 }
	onlyLines := func(y tally) bool { return fewLines(y) && y.bytesAt == [distances]int{own: y.bytesAt[own]} }
	balanced := func(y tally) bool { return y.crossed <= long && 2*y.most <= 3*y.mean && y.readers <= 32 }

	for i, l := range []layout{{1, 1, 1, 1, 128, false}, {1, 2, 1, 1, 64, false}, {1, 2, 1, 8, 12, false}, {1, 2, 2, 2, 4, true}} {
		n, laps := l.ranks(), 2
		if i == 3 {
			laps = 70 // more calls than there are cells, so that the cells are reused
		}
		t.Run(l.String(), func(t *testing.T) {
			(&counter{layout: l}).run(t, []countedCall{
				{"barrier", laps, false, func(m *member, _, _ mem.Addr) error { return m.Barrier() }, onlyLines},
				{"allreduce of 8 bytes", laps, false, allreduce(8), onlyLines},
				{"allreduce of 48 bytes", 1, false, allreduce(board.InlineSize), onlyLines},
				{"long allreduce", 1 + laps/4, false, allreduce(long), balanced},
				{"long allreduce, mapped", 1, true, allreduce(long), balanced},
				{"long bcast", 1, false, bcast, func(y tally) bool { return y.entered <= long }},
				{"long bcast, mapped", 1, true, bcast, func(y tally) bool { return y.entered <= long }},
				{"long reduce", 1, false, func(m *member, in, out mem.Addr) error { return m.Reduce(in, doubles(out, long), op.Sum, 1) },
					func(y tally) bool { return y.crossed <= long }},
				{"scan of 8 bytes", 1, false, func(m *member, in, out mem.Addr) error { return m.Scan(in, doubles(out, 8), op.Sum) },
					func(y tally) bool { return y.lines <= 32 }},
				{"allgather of 8 bytes", 1, false, func(m *member, in, out mem.Addr) error { return m.Allgather(doubles(in, 8), Equal(doubles(out, 8))) },
					fewLines},
				{"allgather of 1 KiB", 1, false, func(m *member, in, out mem.Addr) error {
					return m.Allgather(doubles(in, block), Equal(doubles(out, block)))
				}, func(y tally) bool { return y.entered <= n*block }},
				{"alltoall of 8 bytes", 1, false, func(m *member, in, out mem.Addr) error {
					return m.Alltoall(Equal(doubles(in, 8)), Equal(doubles(out, 8)))
				}, fewLines},
			})
		})
	}
}
