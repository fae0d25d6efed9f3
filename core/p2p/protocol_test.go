package p2p_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
	"gompi/shmem"
	"gompi/shmem/topology"
)

func content(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(data)
	return data
}

func bufferOf(t *testing.T, data []byte) datatype.Buffer {
	return datatype.Bytes(memtest.Clone(t, data), len(data))
}

type planned struct{ from, to, size, room int }

// Every rank draws the same plan, and then starts its sends and receives in an order of its own.
func TestRandomTraffic(t *testing.T) {
	const ranks, messages = 3, 150
	for i, job := range []p2ptest.Job{
		{},
		{Geometry: shmem.Geometry{Cells: 2, Bytes: 4096}},
		{Settings: map[string]string{"GOMPI_EAGER_LIMIT": "0", "GOMPI_KERNEL_COPY": "never"}},
		{Settings: map[string]string{"GOMPI_EAGER_LIMIT": "100", "GOMPI_KERNEL_COPY": "always"}},
		{Settings: map[string]string{"GOMPI_UNEXPECTED_LIMIT": "1K", "GOMPI_HOSTS": "2"}, Geometry: shmem.Geometry{Cells: 4, Bytes: 8192}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			random := rand.New(rand.NewPCG(5, uint64(i)))
			plan := make([]planned, messages)
			for tag := range plan {
				size := random.IntN(1 << random.IntN(19))
				plan[tag] = planned{random.IntN(ranks), random.IntN(ranks), size, size + random.IntN(9)}
				if random.IntN(8) == 0 {
					plan[tag].room = random.IntN(size + 1)
				}
			}
			job.Ranks = ranks
			job.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) { runPlan(t, e, world, plan) })
		})
	}
}

func runPlan(t *testing.T, e *p2p.Endpoint, world *p2p.Channel, plan []planned) {
	random := rand.New(rand.NewPCG(6, uint64(world.Rank)))
	var checks []func()
	for _, step := range random.Perm(2 * len(plan)) {
		tag := step / 2
		switch m := plan[tag]; {
		case step%2 == 0 && m.from == world.Rank:
			send := e.Isend(world, bufferOf(t, content(tag, m.size)), m.to, tag, p2p.Mode(random.IntN(2)))
			checks = append(checks, func() {
				if err := send.Finish(); err != nil {
					t.Error(err)
				}
			})
		case step%2 == 1 && m.to == world.Rank:
			at := memtest.Alloc(t, m.room+1)
			recv := e.Irecv(world, datatype.Bytes(at, m.room), []int{m.from, p2p.AnySource}[random.IntN(2)], tag)
			checks = append(checks, func() {
				recv.Wait()
				kept := min(m.size, m.room)
				want := append(content(tag, m.size)[:kept], make([]byte, m.room+1-kept)...)
				status := recv.Status
				if !bytes.Equal(mem.Bytes(at, m.room+1), want) || status.Source != m.from || status.Bytes != kept ||
					(errs.ClassOf(status.Err) == errs.Truncate) != (m.size > m.room) {
					t.Errorf("message %d, %+v, came wrong: %+v", tag, m, status)
				}
				recv.Retire()
			})
		}
		if random.IntN(3) == 0 {
			e.Progress.Poll()
		}
	}
	for _, check := range checks {
		check()
	}
	if c := e.Counters; c.Posted != 0 || c.Unexpected != 0 || c.UnexpectedBytes != 0 {
		t.Errorf("left over: %+v", c)
	}
}

func TestRunAheadIsBounded(t *testing.T) {
	const messages, size, limit = 5000, 1024, 64 << 10
	job := p2ptest.Job{Ranks: 2, Geometry: shmem.Geometry{Cells: 8, Bytes: 8192}, Settings: map[string]string{"GOMPI_UNEXPECTED_LIMIT": "64K"}}
	job.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		b := bufferOf(t, make([]byte, size))
		for range messages {
			if world.Rank == 0 {
				if err := e.Send(world, b, 1, 0, p2p.Standard); err != nil {
					t.Error(err)
				}
				continue
			}
			for range 5 {
				e.Progress.Poll()
				shmem.Yield()
			}
			if held := e.Counters.UnexpectedBytes; held > 2*limit {
				t.Errorf("the receiver holds %d bytes", held)
			}
			e.Recv(world, b, 0, 0)
		}
	})
}

// The sender stays outside MPI until the receiver has all of the message.
func TestReceiveCompletesWhileTheSenderComputes(t *testing.T) {
	data, received := content(1, 1<<20), make(chan struct{})
	p2ptest.Job{Ranks: 2}.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		if world.Rank == 0 {
			send := e.Isend(world, bufferOf(t, data), 1, 0, p2p.Standard)
			if e.Peer(1).Memory.Allowed() {
				<-received
			}
			if err := send.Finish(); err != nil {
				t.Error(err)
			}
			return
		}
		b := bufferOf(t, make([]byte, len(data)))
		if e.Recv(world, b, 0, 0); !bytes.Equal(mem.Bytes(b.Addr, len(data)), data) {
			t.Error("wrong data")
		}
		close(received)
	})
}

// With no spinning and no yielding, the receiver turns to the kernel while the sender still sends,
// and the sender overwrites its buffer as soon as it may.
func TestKernelCopyRacesWithTheSender(t *testing.T) {
	const size = 300 << 10
	p2ptest.Job{Ranks: 2}.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		b := bufferOf(t, make([]byte, size))
		data := mem.Bytes(b.Addr, size)
		for round := range 200 {
			want := slices.Repeat([]byte{byte(round)}, size)
			if world.Rank == 1 {
				if e.Recv(world, b, 0, 0); !bytes.Equal(data, want) {
					t.Errorf("round %d came wrong", round)
				}
				continue
			}
			copy(data, want)
			if err := e.Send(world, b, 1, 0, p2p.Standard); err != nil {
				t.Error(err)
			}
			clear(data)
		}
	})
}

// A program may unmap the buffer of a freed send once it knows that the message has come. It may
// learn that in a way that reads no ring, such as a barrier on a board.
func TestASendThatTheKernelFinishedLeavesItsBufferAlone(t *testing.T) {
	const size = 4 << 20
	turns := [2]chan bool{make(chan bool), make(chan bool)}
	job := p2ptest.Job{Ranks: 2, Place: func(int) topology.Place { return topology.Here() }}
	job.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		if !e.Peer(group.Proc(1 - world.Rank)).Memory.Allowed() {
			return
		}
		pass := func() {
			turns[1-world.Rank] <- true
			<-turns[world.Rank]
		}
		if world.Rank == 1 {
			<-turns[1]
			recv := e.Irecv(world, datatype.Bytes(memtest.Alloc(t, size), size), 0, 0)
			e.Progress.Poll()
			pass()
			recv.Collect()
			turns[0] <- true
			e.Recv(world, datatype.Bytes(0, 0), 0, 1)
			return
		}
		data, err := unix.Mmap(-1, 0, size, unix.PROT_READ, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil {
			panic(err)
		}
		e.Isend(world, datatype.Bytes(mem.Of(&data[0]), size), 1, 0, p2p.Standard).Free()
		pass()
		e.Progress.Poll()
		pass()
		if err := errors.Join(unix.Munmap(data), e.Isend(world, datatype.Bytes(0, 0), 1, 1, p2p.Standard).Finish()); err != nil {
			t.Error(err)
		}
	})
}

func TestSteadyMessagingAllocatesNothing(t *testing.T) {
	p2ptest.Job{Ranks: 1}.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		for _, size := range []int{0, 8, 1000, 30_000, 1 << 20} {
			out, in := bufferOf(t, make([]byte, size)), bufferOf(t, make([]byte, size))
			allocations := testing.AllocsPerRun(20, func() {
				send := e.Isend(world, out, 0, 0, p2p.Standard)
				_, _ = e.Probe(world, 0, 0) // the channel has no guard
				if status := e.Recv(world, in, 0, 0); send.Finish() != nil || status.Bytes != size {
					t.Errorf("%d bytes came as %+v", size, status)
				}
			})
			if allocations != 0 {
				t.Errorf("%v allocations for each message of %d bytes", allocations, size)
			}
		}
	})
}
