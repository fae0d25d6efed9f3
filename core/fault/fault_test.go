package fault

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/shmem"
)

// A network is a job in one goroutine. A seeded choice decides which notice arrives next, who dies between
// which two notices, which of its last notices are lost, and when each survivor finds out.
type network struct {
	random *rand.Rand
	nodes  []*node
}

type node struct {
	Monitor
	network *network
	domain  Domain
	from    [][][]uint64 // the notices on their way, by sender
	fuse    int          // it dies in place of sending when this reaches 0
	dead    bool
}

func newNetwork(seed uint64, size int) *network {
	net := &network{random: rand.New(rand.NewPCG(seed, 0))}
	all := group.Range(0, size, 1)
	for p := range size {
		n := &node{network: net, from: make([][][]uint64, size), fuse: -1}
		n.Init(progress.New(new(shmem.WakeWord), progress.WaitPolicy{}), n, group.Proc(p), true)
		n.domain.Init(&n.Monitor, 4, all, all, nil)
		n.Observe(n.domain.Relay)
		net.nodes = append(net.nodes, n)
	}
	return net
}

func (n *node) Notify(to group.Proc, notice []uint64) {
	if n.dead = n.dead || n.fuse == 0; !n.dead {
		queue := &n.network.nodes[to].from[n.self]
		n.fuse, *queue = n.fuse-1, append(*queue, notice)
	}
}

func (n *node) Disconnect(p group.Proc, _ error) {
	for _, notice := range n.from[p][:n.network.random.IntN(len(n.from[p])+1)] {
		n.Receive(p, notice)
	}
	n.from[p] = nil
}

// step lets one node hear one thing, and reports whether any had anything to hear.
func (net *network) step() bool {
	size := len(net.nodes)
	start := net.random.IntN(size * size)
	for i := range size * size {
		pair := (start + i) % (size * size)
		n, p := net.nodes[pair/size], group.Proc(pair%size)
		switch waiting := len(n.from[p]) > 0; {
		case n.dead || n.Gone(p):
			continue
		case net.nodes[p].dead && (!waiting || net.random.IntN(2) == 0):
			n.Fail(p)
		case waiting:
			n.Receive(p, n.from[p][0])
			n.from[p] = n.from[p][1:]
		default:
			continue
		}
		n.Advance()
		return true
	}
	return false
}

func (net *network) settle() {
	for net.step() {
	}
}

func TestAgreementIsUniformWhoeverDies(t *testing.T) {
	for seed := range uint64(5000) {
		size := 2 + int(seed%6)
		net := newNetwork(seed, size)
		for range net.random.IntN(size) {
			net.nodes[net.random.IntN(1+net.random.IntN(size))].fuse = net.random.IntN(3 * size) // mostly coordinators
		}
		outcomes := map[int]Outcome{}
		for _, rank := range net.random.Perm(size) {
			n := net.nodes[rank]
			n.domain.Agree(8, ^(1 << rank), func(o Outcome) {
				if !n.dead {
					outcomes[rank] = o
				}
			})
			for net.random.IntN(4) > 0 && net.step() {
			}
		}
		net.settle()
		checkOutcomes(t, seed, net, outcomes)
	}
}

func checkOutcomes(t *testing.T, seed uint64, net *network, outcomes map[int]Outcome) {
	t.Helper()
	for rank, n := range net.nodes {
		if _, decided := outcomes[rank]; !n.dead && (!decided || len(n.agreements) > 0) {
			t.Fatalf("seed %d: rank %d has decided: %v, and remembers %d agreements", seed, rank, decided, len(n.agreements))
		}
		for _, o := range outcomes {
			failed, voted := o.Failed.Contains(n.self), o.Flag&(1<<rank) == 0
			if failed && !n.dead || !failed && !voted || (o.Err != nil) != (o.Failed.Size() > 0) {
				t.Fatalf("seed %d: rank %d is dead: %v, counts as failed: %v, voted: %v; error %v", seed, rank, n.dead, failed, voted, o.Err)
			}
			if own, decided := outcomes[rank]; decided && (own.Flag != o.Flag || own.Failed.Compare(o.Failed) != group.Identical) {
				t.Fatalf("seed %d: rank %d decided %b, and another %b", seed, rank, own.Flag, o.Flag)
			}
		}
	}
}

func TestAgreementFailsUntilAllHaveAcknowledged(t *testing.T) {
	net := newNetwork(1, 3)
	net.nodes[0].dead = true
	net.settle()
	for round, want := range []errs.Class{errs.ProcFailed, errs.ProcFailed, errs.Success} {
		var got []errs.Class
		for rank, n := range net.nodes[1:] {
			if rank < round {
				n.domain.Acknowledge(1)
			}
			n.domain.Agree(ID(8+round), 1, func(o Outcome) { got = append(got, errs.ClassOf(o.Err)) })
		}
		if net.settle(); !slices.Equal(got, []errs.Class{want, want}) {
			t.Errorf("with %d acknowledgements: %v, want %v", round, got, want)
		}
	}
}

// More ranks in a row die than any rank has near neighbors, and the revoker has told only one survivor.
func TestRevocationReachesEverySurvivor(t *testing.T) {
	net := newNetwork(1, 3*nearby)
	net.nodes[0].fuse = 1
	for _, n := range net.nodes[2 : 2*nearby+10] {
		n.fuse = 0
	}
	net.nodes[0].domain.Revoke()
	net.nodes[1].Receive(0, net.nodes[1].from[0][0])
	net.nodes[1].Advance()
	net.settle()
	for rank, n := range net.nodes {
		if class := errs.ClassOf(n.domain.Messages.Err()); !n.dead && class != errs.Revoked {
			t.Errorf("rank %d has %v", rank, class)
		}
	}
}

func TestGuardsFailOnlyWhatNeedsTheDeadRank(t *testing.T) {
	net := newNetwork(1, 3)
	n := net.nodes[0]
	n.Fail(2)
	messages, collectives := &n.domain.Messages, &n.domain.Collectives
	if messages.Check(1) != nil || messages.Check(2) == nil || collectives.Check(1) != nil {
		t.Error("within the grace, exactly the operations with rank 2 must fail")
	}
	if collectives.Check(2) == nil || collectives.Check(1) == nil || messages.Check(1) != nil {
		t.Error("after one collective has failed, all must, and no message")
	}
}
