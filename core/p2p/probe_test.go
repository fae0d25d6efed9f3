package p2p_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/internal/mem"
)

// Programs size a buffer by a probe of any source, and then receive from any source.
func TestAReceiveGetsTheMessageThatWasProbed(t *testing.T) {
	const ranks, each = 4, 400
	size := func(rank, tag int) int { return 1 + rank + 4*(tag%50) }
	p2ptest.Job{Ranks: ranks, Settings: map[string]string{"GOMPI_SPINS": "100"}, Place: apart}.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		b, random := bufferOf(t, make([]byte, 256)), rand.New(rand.NewPCG(1, 2))
		for tag := 0; tag < each && world.Rank > 0; tag++ {
			n := copy(mem.Bytes(b.Addr, b.Count), content(tag, size(world.Rank, tag)))
			if err := e.Send(world, b.Slice(0, n), 0, tag, p2p.Standard); err != nil {
				t.Error(err)
			}
			e.Recv(world, b, 0, 0)
		}
		for i := 0; i < (ranks-1)*each && world.Rank == 0; i++ {
			m, _ := e.Probe(world, p2p.AnySource, p2p.AnyTag)
			want := m.Status()
			var receive *p2p.Transfer
			switch random.IntN(3) {
			case 0:
				receive = e.IrecvMessage(e.Claim(m, nil), b)
			case 1:
				if again, _ := e.Iprobe(world, p2p.AnySource, p2p.AnyTag); again.Status() != want {
					t.Errorf("one probe found %+v, and the next %+v", want, again)
				}
				fallthrough
			default:
				receive = e.Irecv(world, b, p2p.AnySource, p2p.AnyTag)
			}
			got := receive.Collect()
			if got != want || !bytes.Equal(mem.Bytes(b.Addr, got.Bytes), content(got.Tag, size(got.Source, got.Tag))) {
				t.Errorf("the probe found %+v, and the receive got %+v or wrong data", want, got)
			}
			if err := e.Send(world, b.Slice(0, 0), got.Source, 0, p2p.Standard); err != nil {
				t.Error(err)
			}
		}
	})
}
