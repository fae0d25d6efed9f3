package p2p_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
	"gompi/shmem"
	"gompi/shmem/topology"
)

// apart gives each rank a CPU of its own, as far as the endpoint can tell.
func apart(int) topology.Place { return topology.Here() }

// mappable returns zeroed memory that the other ranks can map.
func mappable(e *p2p.Endpoint, size int) mem.Addr {
	addr, errno := e.Space.Alloc(size)
	if errno != 0 {
		panic(errno)
	}
	return addr
}

// An end is how one side of a message lies in memory: every step-th byte from an offset on.
type end struct {
	mappable           bool
	offset, step, size int
}

func randomEnd(r *rand.Rand, size int) end {
	return end{r.IntN(4) > 0, r.IntN(mem.PageSize), 1 + r.IntN(6)/5, size}
}

// image returns the memory of an end that holds the data, with a margin on both sides.
func (s end) image(data []byte) []byte {
	image := make([]byte, s.offset+s.size*s.step+mem.CacheLine)
	if s.step == 1 {
		copy(image[s.offset:], data)
		return image
	}
	for i, b := range data {
		image[s.offset+i*s.step] = b
	}
	return image
}

func (s end) make(t *testing.T, e *p2p.Endpoint, data []byte) (datatype.Buffer, []byte) {
	image := s.image(data)
	addr := memtest.Alloc(t, len(image))
	if s.mappable {
		addr = mappable(e, len(image))
	}
	memory := mem.Bytes(addr, len(image))
	copy(memory, image)
	item, err := datatype.Resized(datatype.Byte, 0, s.step)
	if err != nil {
		panic(err)
	}
	item.Commit()
	return datatype.Buffer{Addr: addr.Add(s.offset), Count: s.size, Type: item}, memory
}

// Both ranks send bursts of messages with sizes round each threshold. A sender wipes its buffer as
// soon as it may, and a receiver may come late, so that RTSs are recalled.
func TestSingleCopiesAgainstAnOracle(t *testing.T) {
	thresholds := []int{4 << 10, 16 << 10, 48 << 10, 64 << 10, 128 << 10, 512 << 10, 768 << 10}
	for i, job := range []p2ptest.Job{
		{Place: apart, Settings: map[string]string{"GOMPI_SPINS": "300"}},
		{Place: apart, Settings: map[string]string{"GOMPI_KERNEL_COPY": "never"}, Geometry: shmem.Geometry{Cells: 4, Bytes: 64 << 10}},
		{Place: apart, Settings: map[string]string{"GOMPI_EAGER_LIMIT": "1M", "GOMPI_UNEXPECTED_LIMIT": "100K"}},
		{Ranks: 3},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			job.Ranks = max(job.Ranks, 2)
			job.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
				plan, own := rand.New(rand.NewPCG(7, uint64(i))), rand.New(rand.NewPCG(8, uint64(world.Rank)))
				for round := 0; round < 24 && world.Rank < 2; round++ {
					e.TuneFor([]cpuid.Vendor{cpuid.Intel, cpuid.AMD}[round%2])
					var checks []func()
					for tag := range 1 + plan.IntN(1<<plan.IntN(6)) {
						size := thresholds[plan.IntN(len(thresholds))] + plan.IntN(5) - 2
						room := size + plan.IntN(100)
						if plan.IntN(8) == 0 {
							room = plan.IntN(size)
						}
						data, sending := content(round<<8|tag, size), plan.IntN(2) == world.Rank
						if sending {
							checks = append(checks, startSend(t, e, world, randomEnd(own, size), data, tag))
						} else {
							checks = append(checks, startReceive(t, e, world, randomEnd(own, room), data, tag))
						}
						for range own.IntN(2) * own.IntN(600) {
							e.Progress.Poll()
						}
					}
					for _, check := range checks {
						check()
					}
				}
				if c := e.Counters; world.Rank < 2 && c.SingleCopies == 0 || c.UnexpectedBytes != 0 {
					t.Errorf("rank %d ends with %+v", world.Rank, c)
				}
			})
		})
	}
}

func startSend(t *testing.T, e *p2p.Endpoint, world *p2p.Channel, s end, data []byte, tag int) func() {
	b, memory := s.make(t, e, data)
	send := e.Isend(world, b, 1-world.Rank, tag, p2p.Standard)
	return func() {
		if err := send.Finish(); err != nil || !bytes.Equal(memory, s.image(data)) {
			t.Errorf("the send of %+v failed, or changed its buffer: %v", s, err)
		}
		clear(memory)
	}
}

func startReceive(t *testing.T, e *p2p.Endpoint, world *p2p.Channel, s end, data []byte, tag int) func() {
	b, memory := s.make(t, e, nil)
	receive := e.Irecv(world, b, 1-world.Rank, tag)
	return func() {
		status, kept := receive.Collect(), min(len(data), s.size)
		if !bytes.Equal(memory, s.image(data[:kept])) || status.Bytes != kept ||
			(errs.ClassOf(status.Err) == errs.Truncate) != (kept < len(data)) {
			t.Errorf("%d bytes came wrong into %+v: %+v", len(data), s, status)
		}
	}
}

// The receiver stays outside MPI until the sender has returned and wiped its buffer.
func TestAnEagerSendOfMappableMemoryNeedsNoReceive(t *testing.T) {
	data, sent := content(1, 40_000), make(chan struct{})
	p2ptest.Job{Ranks: 2, Place: apart}.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		e.TuneFor(cpuid.Intel)
		s := end{mappable: true, step: 1, size: len(data)}
		if world.Rank == 0 {
			startSend(t, e, world, s, data, 0)()
			close(sent)
		} else {
			<-sent
			startReceive(t, e, world, s, data, 0)()
		}
	})
}

// The sender stays outside MPI until the receiver has more than the ring holds.
func TestEagerSendsArriveWhileTheSenderComputes(t *testing.T) {
	for _, s := range []end{{mappable: true}, {}} {
		s.step, s.size = 1, 40_000
		received := make(chan struct{})
		p2ptest.Job{Ranks: 2, Place: apart}.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
			e.TuneFor(cpuid.Intel)
			start := []func(*testing.T, *p2p.Endpoint, *p2p.Channel, end, []byte, int) func(){startSend, startReceive}[world.Rank]
			var checks []func()
			for tag := range 32 {
				checks = append(checks, start(t, e, world, s, content(tag, s.size), tag))
			}
			if world.Rank == 0 && (s.mappable || e.Peer(1).Memory.Allowed()) {
				<-received
			}
			for _, check := range checks {
				check()
			}
			if world.Rank == 1 {
				close(received)
			}
		})
	}
}

// Every poll of the sender finds a message that it has sent to itself.
func TestOtherTrafficDoesNotHoldUpAnEagerSend(t *testing.T) {
	data, sent := content(1, 40_000), make(chan struct{})
	p2ptest.Job{Ranks: 2, Place: apart}.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		e.TuneFor(cpuid.Intel)
		s, nothing := end{mappable: true, step: 1, size: len(data)}, datatype.Bytes(0, 0)
		if world.Rank == 1 {
			<-sent
			startReceive(t, e, world, s, data, 0)()
			return
		}
		defer close(sent)
		b, _ := s.make(t, e, data)
		send := e.Isend(world, b, 1, 0, p2p.Standard)
		for i := 0; send.Pending() && i < 100_000; i++ {
			e.TrySend(world, nothing, 0, 0)
			e.Irecv(world, nothing, 0, 0).Collect()
		}
		if send.Pending() {
			t.Error("the send still waits for its receive")
		}
	})
}
