package fabric

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

// A strictNetwork takes every liberty that libfabric allows a provider, and demands all that one may:
// it says Again, reports out of order, scribbles on contexts, and wants memory registered.
type strictNetwork struct {
	t      *testing.T
	random *rand.Rand
	ends   []*strictEnd
	cut    bool
	// A Register of more bytes than this fails, and so does the Post of a bulk send of more than that.
	mostRegistered, mostSent int
}

type strictEnd struct {
	*strictNetwork
	receives []Operation
	tagged   map[uint64]Operation
	inbound  [][]byte
	done     []Completion
	regions  map[uintptr][2]mem.Addr
	keys     uintptr
}

func (*strictEnd) Facts() Facts {
	return Facts{Name: "strict", MaxSize: 1 << 20}
}
func (*strictEnd) Insert(address []byte) (int, int) { return int(address[0]), 0 }
func (*strictEnd) Explain(int) string               { return "it broke" }
func (s *strictEnd) Unregister(r Region)            { delete(s.regions, r.Handle) }

func (s *strictEnd) Register(addr mem.Addr, size int, _ bool) (Region, int) {
	if size > s.mostRegistered {
		return Region{}, -int(unix.ENOMEM)
	}
	s.keys++
	s.regions[s.keys] = [2]mem.Addr{addr, addr.Add(size)}
	return Region{s.keys, s.keys}, 0
}

func (s *strictEnd) Post(o Operation) int {
	if s.random.IntN(4) == 0 {
		return Again
	}
	if o.Verb == SendTagged && o.Size > s.mostSent {
		return -int(unix.EFAULT)
	}
	if span := s.regions[o.Region.Descriptor]; o.Addr < span[0] || o.Addr.Add(o.Size) > span[1] {
		s.t.Errorf("%+v is outside its region", o)
	}
	copy(mem.Bytes(o.Context, ContextSize), bytes.Repeat([]byte{0xff}, ContextSize))
	to := s.ends[o.Destination]
	switch o.Verb {
	case Receive:
		s.receives = append(s.receives, o)
	case ReceiveTagged:
		s.tagged[o.Tag] = o
	case SendTagged:
		into, posted := to.tagged[o.Tag]
		if !posted {
			return Again
		}
		mem.Copy(into.Addr, o.Addr, o.Size)
		to.done = append(to.done, Completion{into.Context, o.Size, 0})
	case Send:
		if !s.cut {
			to.inbound = append(to.inbound, slices.Clone(mem.Bytes(o.Addr, o.Size)))
		}
	}
	if o.Verb == Send || o.Verb == SendTagged {
		s.done = append(s.done, Completion{Context: o.Context})
	}
	return 0
}

func (s *strictEnd) Reap(into mem.Addr, n int) int {
	for ; len(s.inbound) > 0 && len(s.receives) > 0; s.inbound, s.receives = s.inbound[1:], s.receives[1:] {
		o := s.receives[0]
		s.done = append(s.done, Completion{o.Context, copy(mem.Bytes(o.Addr, o.Size), s.inbound[0]), 0})
	}
	s.random.Shuffle(len(s.done), func(i, j int) { s.done[i], s.done[j] = s.done[j], s.done[i] })
	n = copy(mem.Slice[Completion](into, s.random.IntN(n+1)), s.done)
	s.done = s.done[n:]
	return n
}

func connect(t *testing.T, ranks int, fail func(string)) (*strictNetwork, []*Endpoint) {
	network := &strictNetwork{t: t, random: rand.New(rand.NewPCG(8, 8)), mostRegistered: math.MaxInt, mostSent: math.MaxInt}
	var endpoints []*Endpoint
	for range ranks {
		network.ends = append(network.ends, &strictEnd{strictNetwork: network, tagged: map[uint64]Operation{}, regions: map[uintptr][2]mem.Addr{}})
	}
	for rank, end := range network.ends {
		lookUp := func(rank int) (string, []byte, error) { return "far", []byte{byte(rank)}, nil }
		e, err := Open(end, Job{ID: 77, Rank: rank, Size: ranks, LookUp: lookUp, Fail: fail})
		if err != nil {
			t.Fatal(err)
		}
		endpoints = append(endpoints, e)
	}
	return network, endpoints
}

func settle(endpoints []*Endpoint) {
	for range 100 {
		for _, e := range endpoints {
			e.Poll()
		}
	}
}

func payloadOf(from, to int, number uint64) []byte {
	random := rand.New(rand.NewPCG(uint64(from*10+to), number))
	return bytes.Repeat([]byte{byte(random.Uint32())}, random.IntN(MaxPayload+1)>>random.IntN(12))
}

func TestPacketsComeWholeAndInOrder(t *testing.T) {
	const ranks, each = 3, 700
	network, endpoints := connect(t, ranks, func(message string) { t.Fatal(message) })
	var sent, heard [ranks][ranks]uint64
	for left := ranks * (ranks - 1) * each; left > 0; {
		here, other := network.random.IntN(ranks), network.random.IntN(ranks)
		e := endpoints[here]
		for n := network.random.IntN(100); n > 0 && here != other && sent[here][other] < each; n-- {
			if at := e.Link(other).Reserve(); at != 0 {
				payload := payloadOf(here, other, sent[here][other])
				e.Link(other).Publish(3, sent[here][other], 0, copy(mem.Bytes(at, MaxPayload), payload))
				if sent[here][other]++; sent[here][other]-heard[here][other] > window {
					t.Fatal("the window was overrun")
				}
			}
		}
		e.Poll()
		for p := e.Next(); p != nil; p = e.Next() {
			from := p.Link().Rank
			if p.Header().A != heard[from][here] || !bytes.Equal(mem.Bytes(p.Payload(), p.Size()), payloadOf(from, here, heard[from][here])) {
				t.Fatalf("packet %d from %d to %d came wrong, as %+v", heard[from][here], from, here, p.Header())
			}
			heard[from][here]++
			left--
			e.Consume(p)
		}
	}
}

// receiveBulk asks until the provider does not say Again.
func receiveBulk(l *Link, into mem.Addr, size int, owner uint64) (tag uint64, ok bool) {
	for i := 0; i < 100 && !ok; i++ {
		tag, ok = l.ReceiveBulk(into, size, owner)
	}
	return tag, ok
}

var inHeap = make([]byte, 400_000)

func TestBulkTransfer(t *testing.T) {
	data := bytes.Repeat([]byte("bulk"), len(inHeap)/4)
	for name, test := range map[string]struct {
		from                     mem.Addr
		mostRegistered, mostSent int
		refused                  bool
	}{
		"accepted":            {memtest.Clone(t, data), len(data), len(data), false},
		"refused by Register": {memtest.Clone(t, data), 0, len(data), true},
		"refused by Post":     {memtest.Clone(t, data), len(data), 0, true},
		"from Go's heap":      {mem.Of(&inHeap[0]), len(data), len(data), true},
	} {
		network, endpoints := connect(t, 2, func(message string) { t.Fatalf("%s: %s", name, message) })
		regions, into := len(network.ends[0].regions), memtest.Alloc(t, len(data))
		tag, _ := receiveBulk(endpoints[1].Link(0), into, len(data), 11)
		network.mostRegistered, network.mostSent = test.mostRegistered, test.mostSent
		endpoints[0].Link(1).SendBulk(test.from, len(data), tag, 10)
		settle(endpoints)
		if owner, _, ok := endpoints[0].Finished(); ok == test.refused || ok && owner != 10 {
			t.Errorf("%s: the send finished as %d, %v", name, owner, ok)
		}
		if owner, refused, ok := endpoints[1].Finished(); !ok || owner != 11 || refused != test.refused {
			t.Errorf("%s: the receive finished as %d, %v, %v", name, owner, refused, ok)
		}
		for rank, e := range endpoints {
			if left := len(network.ends[rank].regions) - regions; e.Busy() || left != 0 {
				t.Errorf("%s: rank %d is busy = %v, with %d more regions", name, rank, e.Busy(), left)
			}
		}
		if bytes.Equal(mem.Bytes(into, len(data)), data) == test.refused {
			t.Errorf("%s: wrong data", name)
		}
	}
}

func TestBulkReceivesThatAreRefused(t *testing.T) {
	network, endpoints := connect(t, 2, func(message string) { t.Fatal(message) })
	network.mostRegistered = 2 << 20
	into := memtest.Alloc(t, 3<<20)
	for name, b := range map[string][]byte{
		"beyond the provider's limit": mem.Bytes(into, 1<<20+1), "beyond ulimit -l": mem.Bytes(into, 3<<20), "into Go's heap": inHeap,
	} {
		if _, ok := receiveBulk(endpoints[1].Link(0), mem.Of(&b[0]), len(b), 0); ok {
			t.Errorf("a receive %s was accepted", name)
		}
	}
}

func TestPacketsWaitWhenNoMoreCanBeRegistered(t *testing.T) {
	network, endpoints := connect(t, 3, func(message string) { t.Fatal(message) })
	network.mostRegistered = 0
	for sent := 0; sent < 2*window; {
		if l := endpoints[0].Link(1 + sent%2); l.Reserve() != 0 {
			l.Publish(3, 0, 0, 0)
			sent++
		} else {
			l.SetCongested(!l.Congested())
			settle(endpoints)
		}
	}
}

func TestCongestionReachesTheSender(t *testing.T) {
	_, endpoints := connect(t, 2, func(message string) { t.Fatal(message) })
	for _, congested := range []bool{true, false, true} {
		endpoints[1].Link(0).SetCongested(!congested)
		endpoints[1].Link(0).SetCongested(congested)
		if settle(endpoints); endpoints[0].Link(1).Congested() != congested {
			t.Errorf("the sender does not see congested = %v", congested)
		}
	}
}

func FuzzStrangersAreDropped(f *testing.F) {
	for _, h := range []Header{{job: 78, number: 1}, {job: 77, fromJob: 77, from: 2, number: 1}, {job: 77, fromJob: 77, from: -1}} {
		f.Add(slices.Clone(mem.View(&h)))
	}
	f.Add([]byte{77, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0})
	f.Fuzz(func(t *testing.T, packet []byte) {
		var h Header
		if copy(mem.View(&h), packet) == headerSize && h.job == 77 && (h.fromJob != 77 || uint(h.from) < 2) {
			return // it knows the job's secret, as its own ranks and those of a connected job do
		}
		network, endpoints := connect(t, 2, func(message string) { t.Fatal(message) })
		network.ends[0].inbound = [][]byte{packet}
		if settle(endpoints); endpoints[0].Next() != nil || endpoints[0].Dropped != 1 {
			t.Errorf("%x was let in", packet)
		}
	})
}

func TestOnlyASilentPeerIsLost(t *testing.T) {
	const timeout = 3 * time.Second
	var failure string
	network, endpoints := connect(t, 2, func(message string) { failure = message })
	endpoints[0].Link(1).SetCongested(true)
	ticks := func() (n int) {
		for ; failure == "" && n < 100; n++ {
			endpoints[0].Tick(timeout)
			settle(endpoints)
		}
		return n
	}
	if ticks(); failure != "" {
		t.Fatalf("an idle peer that answers was given up: %s", failure)
	}
	network.cut = true
	if n := ticks(); time.Duration(n-1)*TickInterval > timeout || !strings.HasPrefix(failure, "lost rank 1 on far") {
		t.Errorf("after %d ticks: %q", n, failure)
	}
}

func TestARankThatOnlyReceivedAnswersAsItLeaves(t *testing.T) {
	_, endpoints := connect(t, 2, func(message string) { t.Fatal(message) })
	link := endpoints[0].Link(1)
	link.Reserve()
	link.Publish(3, 0, 0, 0)
	settle(endpoints)
	endpoints[1].Leave()
	for range 100 {
		endpoints[0].Tick(3 * time.Second)
		settle(endpoints)
	}
}
