package diag

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func receiver(rank, size, source int) Statement {
	e := Envelope{Comm: "W", Rank: rank, Size: size, Peer: source, WorldPeer: source, Tag: 7}
	return Statement{Rank: rank, Calls: []Call{{Function: "MPI_Recv", Own: true, Operations: []Operation{{Kind: Receive, Envelope: e}}}}}
}

func snapshotOf(size int, source func(rank int) int) *Snapshot {
	s := new(Snapshot)
	for rank := range size {
		s.Statements = append(s.Statements, receiver(rank, size, source(rank)))
	}
	return s
}

func TestAlikeRanksShareALine(t *testing.T) {
	got := snapshotOf(64, func(rank int) int {
		if rank >= 32 {
			return 5
		}
		return (rank + 63) % 64
	}).Lines(Plain)
	want := []string{
		"  ranks 0-5,7-31: MPI_Recv from rank-1 with tag 7 on W",
		"  ranks 6,32-63: MPI_Recv from rank 5 with tag 7 on W",
		"  cycle, in which each rank waits for the next: 0 -> 63 -> 5 -> 4 -> 3 -> 2 -> 1 -> 0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// Each rank waits for one other or for none, so following the arrows tells whether there is a cycle.
func TestACycleIsFoundExactlyWhenThereIsOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		size := 1 + random.IntN(12)
		next := make([]int, size)
		for rank := range next {
			next[rank] = random.IntN(2 * size)
		}
		endless := slices.ContainsFunc(next, func(rank int) bool {
			for steps := 0; steps < size && rank < size; steps++ {
				rank = next[rank]
			}
			return rank < size
		})
		cycle := snapshotOf(size, func(rank int) int { return next[rank] }).cycle()
		if endless != (cycle != nil) {
			t.Fatalf("%v has the cycle %v", next, cycle)
		}
		for i, rank := range cycle {
			if next[rank] != cycle[(i+1)%len(cycle)] {
				t.Fatalf("%v is no cycle of %v", cycle, next)
			}
		}
	}
}

func TestNearMissesDifferInOneThing(t *testing.T) {
	for _, c := range []struct {
		holder, source, tag int
		context             uint64
		want                string
	}{
		{0, 1, 8, 0, "but waits for tag 7"},
		{0, 2, 7, 0, "but waits for rank 1"},
		{0, 1, 7, 4, "but waits on W"},
		{2, 1, 7, 0, "but it is rank 0 that waits for one"},
		{0, 2, 8, 0, ""},
		{2, 1, 8, 0, ""},
	} {
		s := Snapshot{Statements: []Statement{receiver(0, 3, 1), {Rank: 1}, {Rank: 2}}}
		s.Statements[c.holder].Held = []Envelope{{Context: c.context, Peer: c.source, WorldPeer: c.source, Tag: c.tag}}
		if got := strings.Join(s.nearMisses(), "\n"); !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func samples() []Report {
	return []Report{
		{Deadlock: snapshotOf(3, func(rank int) int { return rank - 1 })},
		{Finding: &Finding{Fatal, "text", []Deed{{1, "call", SiteOf([]Frame{{Module: "a", Offset: 1 << 40}})}}}},
		{Profile: &Profile{Elapsed: 5, Flows: []Flow{{OneSided, 1, 2, 3, 4}}, Sizes: [Layers][64]int{2: {63: 9}}}},
		{Timeline: &Timeline{Names: []string{""}, Spans: []Span{{Peer: Any}}, Full: true}},
	}
}

func TestRecordsSurviveAndDamageIsSeen(t *testing.T) {
	for _, report := range samples() {
		data := Encode(&report)
		if got, err := Decode[Report](data); err != nil || !cmp.Equal(got, &report) {
			t.Errorf("%+v came back as %+v, %v", report, got, err)
		}
		for n := range data {
			if _, err := Decode[Report](data[:n]); err == nil {
				t.Errorf("%d of %d bytes were accepted", n, len(data))
			}
		}
		data[0]++
		if _, err := Decode[Report](data); !errors.Is(err, errVersion) {
			t.Errorf("another version gave %v", err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, report := range samples() {
		f.Add(Encode(&report))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		report, err := Decode[Report](data)
		if err != nil {
			return
		}
		if again, err := Decode[Report](Encode(report)); err != nil || !cmp.Equal(again, report) {
			t.Errorf("%+v came back as %+v, %v", report, again, err)
		}
		if report.Deadlock != nil && strings.ContainsAny(fmt.Sprint(report.Deadlock.Lines(Plain)), "\x1b\n") {
			t.Error("a control character is printed")
		}
	})
}
