package shmem

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
	"gompi/shmem/topology"
)

func TestHandoverSharesTheSegment(t *testing.T) {
	s := newSegment(t, 2, tiny)
	handover, err := Listen(s.Job())
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- handover.Serve(s) }()
	other, err := Fetch(s.Job())
	if err != nil {
		t.Fatal(err)
	}
	if err := <-served; err != nil {
		t.Fatal(err)
	}
	out := s.Inbox(0).Sender(1)
	send(&out, 42, nil)
	if cell := other.Inbox(1).ring(0).Peek(); cell == nil || cell.A != 42 {
		t.Errorf("the fetched segment shows %+v", cell)
	}
	if handover.Close() != nil || other.Close() != nil {
		t.Error("closing failed")
	}
	if _, err := Fetch(s.Job()); err == nil || !strings.Contains(err.Error(), "network namespace: start the job with gompi's mpiexec") {
		t.Errorf("a handover that is out of reach gave %v", err)
	}
}

func TestHeapBlocksAreSharedAndGivenBack(t *testing.T) {
	s := newSegment(t, 1, tiny)
	used := func() int64 {
		var stat unix.Stat_t
		if err := unix.Fstat(s.FD(), &stat); err != nil {
			t.Fatal(err)
		}
		return stat.Blocks
	}
	before := used()
	block, errno := s.Alloc(1<<20+1, 0)
	if errno != 0 {
		t.Fatal(errno)
	}
	again, errno := s.Map(block.Offset, block.Size)
	if errno != 0 {
		t.Fatal(errno)
	}
	mem.Bytes(block.Addr, block.Size)[1<<20] = 9
	if got := mem.Bytes(again.Addr, again.Size)[1<<20]; got != 9 {
		t.Errorf("the second mapping reads %d", got)
	}
	again.Unmap()
	if s.Free(block); used() != before {
		t.Errorf("the file uses %d blocks after Free, and used %d before Alloc", used(), before)
	}
	if _, errno := s.Alloc(1<<60, 0); errno != unix.ENOMEM {
		t.Errorf("an absurd size gives %v", errno)
	}
}

func TestRingsPreferTheirReceiversNode(t *testing.T) {
	const mpolFAddr = 2
	place := topology.Here()
	place.Memory = int32(topology.Read(topology.System, topology.Allowed()).Nodes[0].Memory)
	nowhere := place
	nowhere.Memory = topology.Several
	for _, members := range []int{2, mostPrepared + 1} {
		cards := make([]Card, members)
		cards[0].Place, cards[1].Place = nowhere, place
		s, err := Create(NewJob(), cards, tiny)
		if err != nil {
			t.Fatal(err)
		}
		for member, want := range []int32{0, mpolPreferred} {
			mode := memtest.Alloc(t, 4)
			_, _, errno := unix.Syscall6(unix.SYS_GET_MEMPOLICY, uintptr(mode), 0, 0, uintptr(s.ringBase(member, 1-member)), mpolFAddr, 0)
			if errno == unix.ENOSYS || errno == unix.EPERM {
				want = 0 // the kernel has no policies for us, and Create must have worked all the same
			}
			if got := *mem.At[int32](mode); got != want {
				t.Errorf("member %d of %d receives under policy %d (%v), want %d", member, members, got, errno, want)
			}
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestKernelCopyRefusesAStranger(t *testing.T) {
	card := NewCard(0, topology.Here(), nil)
	card.Secret++
	stranger := RemoteOf(&card)
	buffer := memtest.Clone(t, []byte{1, 2})
	if stranger.Read(buffer, buffer+1, 1) || *mem.At[byte](buffer) != 1 {
		t.Error("copied from a process that does not know the card's secret")
	}
}

func TestGuestsFromAnotherJob(t *testing.T) {
	host := newSegment(t, 2, tiny)
	in := host.Inbox(1)
	address := Address{Job: host.Job(), Rank: 1, Member: 1, PID: int32(os.Getpid()), FD: int32(host.FD())}
	visited, err := Visit(address)
	if err != nil {
		t.Fatal(err)
	}
	guest := Address{Job: 5, Rank: 3}
	out, err := visited.GuestSender(guest, 1)
	if err != nil {
		t.Fatal(err)
	}
	send(&out, 42, nil)
	in.Collect()
	r := in.Answer()
	if r == nil || r.Guest() != guest || r.Peek().A != 42 {
		t.Fatalf("the host hears %+v", r)
	}
	if in.Dismiss(r); r.Peek() != nil {
		t.Error("the ring of a dismissed guest has a packet")
	}
	address.Job++
	if _, err := Visit(address); err == nil {
		t.Error("visited a job that has gone")
	}
}

func TestAQuotaBelowTheMembersOversubscribesThem(t *testing.T) {
	for quota, want := range map[float64]bool{0: false, 0.5: true, 1.99: true, 2: false, 8: false} {
		cards := []Card{NewCard(0, topology.Here(), topology.Set{0}), NewCard(1, topology.Here(), topology.Set{1})}
		cards[0].Quota = quota
		if oversubscribed(cards) != want || throttled(cards) != want {
			t.Errorf("two members with a quota of %v: oversubscribed %v, throttled %v", quota, oversubscribed(cards), throttled(cards))
		}
	}
}

func TestMemoryWorksWherePlacementIsRefused(t *testing.T) {
	const absent = 1023
	if ProbePlacement(absent) == nil {
		t.Fatalf("the kernel accepts node %d", absent)
	}
	s := newSegment(t, 1, tiny)
	block, errno := s.Alloc(mem.PageSize, absent)
	if errno != 0 {
		t.Fatal(errno)
	}
	defer s.Free(block)
	again, errno := s.Map(block.Offset, block.Size)
	if errno != 0 {
		t.Fatal(errno)
	}
	defer again.Unmap()
	if *mem.At[int](block.Addr) = 7; *mem.At[int](again.Addr) != 7 {
		t.Error("the block is not shared")
	}
}
