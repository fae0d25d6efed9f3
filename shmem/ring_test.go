package shmem

import (
	"bytes"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
	"gompi/shmem/topology"
)

var tiny = Geometry{Cells: 4, Bytes: 512, Wide: 4096}

func newSegment(t *testing.T, members int, g Geometry) *Segment {
	t.Helper()
	cards := make([]Card, members)
	for i := range cards {
		cards[i] = NewCard(i, topology.Here(), topology.Allowed())
	}
	s, err := Create(NewJob(), cards, g)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func send(s *Sender, a uint64, payload []byte) bool {
	at := s.Reserve(len(payload))
	if at == 0 {
		return false
	}
	copy(mem.Bytes(at, len(payload)), payload)
	s.Publish(7, a, ^a, len(payload))
	return true
}

func randomPayload(random *rand.Rand, g Geometry) []byte {
	payload := make([]byte, random.IntN(g.MaxPayload()+1))
	for i := range payload {
		payload[i] = byte(random.Uint32())
	}
	return payload
}

func TestSharedLayouts(t *testing.T) {
	for name, c := range map[string][2]int{
		"Cell":    {mem.SizeOf[Cell](), mem.CacheLine},
		"control": {mem.SizeOf[ringHeader](), 12 * mem.CacheLine},
		"header":  {mem.SizeOf[segmentHeader](), 2 * mem.CacheLine},
		"Address": {mem.SizeOf[Address](), AddressSize},
	} {
		if c[0] != c[1] {
			t.Errorf("%s takes %d bytes, want %d", name, c[0], c[1])
		}
	}
}

// An end is one member's side of the two rings of a pair, with what it has sent that is yet to be read.
type end struct {
	out   Sender
	in    *Receiver
	queue [][]byte

	replyCells, buffers, cells, runs int // that it has read
}

func (e *end) send(t *testing.T, to *end, payload []byte) {
	t.Helper()
	if send(&e.out, uint64(len(payload)), payload) {
		e.queue = append(e.queue, payload)
	} else if len(e.queue) == 0 || !to.in.SenderWaits() {
		t.Fatalf("no room for %d bytes behind %d packets; waits = %v", len(payload), len(e.queue), to.in.SenderWaits())
	}
}

func (e *end) receive(t *testing.T, from *end) {
	t.Helper()
	cell := e.in.Peek()
	if (cell == nil) != (len(from.queue) == 0) {
		t.Fatalf("Peek = %v with %d packets queued", cell, len(from.queue))
	}
	if cell == nil {
		return
	}
	if got := mem.Bytes(e.in.Payload(cell), cell.Size()); !bytes.Equal(got, from.queue[0]) || cell.B != ^cell.A || cell.Kind != 7 {
		t.Fatalf("got %x in %+v, want %x", got, cell, from.queue[0])
	}
	if cell == e.in.cell {
		e.cells++
	} else {
		e.replyCells++
	}
	if cell.Size() > InlineSize && cell.area >= firstReplyBuffer {
		e.buffers++
	} else if cell.Size() > InlineSize {
		e.runs++
	}
	e.in.Consume(cell)
	from.queue = from.queue[1:]
}

// The oracle is a slice for each direction. Starting near 2^32 makes every count wrap.
func TestRingsAreQueues(t *testing.T) {
	for _, c := range []struct {
		start    uint32
		geometry Geometry
	}{{0, tiny}, {math.MaxUint32 - 1023, tiny}, {0, Geometry{Cells: 64, Bytes: 8192, Wide: 16384}}} {
		s := newSegment(t, 2, c.geometry)
		s.header.oversubscribed = false
		inboxes := [2]*Inbox{s.Inbox(0), s.Inbox(1)}
		var ends [2]end
		for i := range ends {
			e := &ends[i]
			e.out, e.in = inboxes[i].Sender(1-i), inboxes[i].ring(1-i)
			for _, r := range []*ring{&e.out.ring, &e.in.ring} {
				r.packets, r.bytes, r.header.cellsRead, r.header.bytesRead = c.start, c.start, c.start, c.start
				r.stamp += c.start
			}
			e.out.refresh()
		}
		random := rand.New(rand.NewPCG(1, uint64(c.start)))
		for step := range 200_000 {
			if step == 100_000 {
				inboxes[0].Widen(ends[0].in)
				inboxes[1].Widen(ends[1].in)
			}
			from := step / 1000 % 2 // sends the most, so that it runs out of reply cells and buffers
			if random.IntN(4) == 0 {
				from = 1 - from
			}
			if random.IntN(2) == 0 {
				ends[from].send(t, &ends[1-from], randomPayload(random, c.geometry))
			} else {
				ends[1-from].receive(t, &ends[from])
			}
		}
		for _, e := range ends {
			if e.in.area != wideArea || min(e.replyCells, e.buffers, e.cells, e.runs) < 1000 {
				t.Errorf("area %d; read %d reply cells, %d reply buffers, %d cells and %d runs", e.in.area, e.replyCells, e.buffers, e.cells, e.runs)
			}
		}
	}
}

func TestUnusedRingsTakeNoMemory(t *testing.T) {
	const members = 40
	s := newSegment(t, members, GeometryFor(members))
	for from := range members {
		inbox := s.Inbox(from)
		for to := range members {
			inbox.Sender(to)
		}
	}
	var file unix.Stat_t
	if err := unix.Fstat(s.FD(), &file); err != nil {
		t.Fatal(err)
	}
	if pages := int(file.Blocks) * 512 / mem.PageSize; pages > 4*members {
		t.Errorf("%d members that have sent nothing hold %d pages", members, pages)
	}
	if r := ringAt(s.ringBase(0, 1), s.header.geometry); r.replyCell() != &r.header.replyCell {
		t.Error("the reply cell is not where the header has it")
	}
}

func TestReplyBuffersStayWithinANode(t *testing.T) {
	s := newSegment(t, 3, tiny)
	s.cards[2].Place.Memory = s.cards[0].Place.Memory + 1
	if near, far := s.replyPoolOf(0, 1).buffers[0].height, s.replyPoolOf(0, 2).buffers[0].height; near == 0 || far != 0 {
		t.Errorf("%d reply buffers within a node and %d between two", near, far)
	}
}

// More senders than can be watched, with reviews all the time, lose and reorder nothing.
func TestInboxHearsEverySender(t *testing.T) {
	const senders, each = 70, 300
	s := newSegment(t, senders+1, tiny)
	in := s.Inbox(senders)
	var all sync.WaitGroup
	for from := range senders {
		all.Go(func() {
			out, random := s.Inbox(from).Sender(senders), rand.New(rand.NewPCG(2, uint64(from)))
			for i := range each {
				for payload := randomPayload(random, tiny); !send(&out, uint64(i), payload); {
					runtime.Gosched()
				}
			}
		})
	}
	oracles, heard, left := make([]*rand.Rand, senders), make([]uint64, senders), senders*each
	for from := range oracles {
		oracles[from] = rand.New(rand.NewPCG(2, uint64(from)))
	}
	take := func(r *Receiver) {
		if cell := r.Peek(); cell != nil {
			if cell.A != heard[r.Slot] || !bytes.Equal(mem.Bytes(r.Payload(cell), cell.Size()), randomPayload(oracles[r.Slot], tiny)) {
				t.Errorf("packet %d of sender %d is wrong", heard[r.Slot], r.Slot)
			}
			heard[r.Slot]++
			left--
			r.Consume(cell)
		}
	}
	for polls := 0; left > 0; polls++ {
		for _, r := range in.Watched {
			take(r)
		}
		in.Collect()
		for r := in.Answer(); r != nil; r = in.Answer() {
			take(r)
			in.Remind(r)
		}
		if polls%3 == 0 {
			in.Review()
		}
		runtime.Gosched()
	}
	all.Wait()
	in.Review()
	if in.Review(); len(in.Watched) != 0 {
		t.Errorf("%d idle rings are still watched", len(in.Watched))
	}
}

func TestWakeWordWakesOnlyOncePerArming(t *testing.T) {
	wakeWord := newSegment(t, 1, tiny).Inbox(0).WakeWord()
	ticket := wakeWord.Arm()
	if !wakeWord.Armed() || wakeWord.Woken(ticket) || wakeWord.Arm() != ticket {
		t.Fatal("a second arming should share the first one's ticket")
	}
	go wakeWord.Wake()
	for !wakeWord.Woken(ticket) {
		wakeWord.Sleep(ticket, time.Hour)
	}
	if wakeWord.Arm() == ticket {
		t.Error("arming again would hide the ring from a thread that holds the old ticket")
	}
}
