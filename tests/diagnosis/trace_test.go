package diagnosis

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type event struct {
	Ph, Name, ID string
	Pid          int
	Ts, Dur      float64
	Args         struct {
		Name, Communicator      string
		Calls, Peer, Tag, Bytes int
	}
}

type trace struct {
	OtherData   struct{ Version int }
	TraceEvents []event
}

func parseTrace(text string) (parsed trace) {
	must(json.Unmarshal([]byte(text), &parsed))
	return parsed
}

func TestTraceHoldsEveryCallInOrder(t *testing.T) {
	t.Parallel()
	_, text := produce(t, "seq 99999 >t.json; mpiexec --trace-file t.json -n 3 stencil", "t.json")
	trace := parseTrace(text)
	calls, ends, names := map[string]int{}, map[int]float64{}, map[int]string{}
	for _, e := range trace.TraceEvents {
		if e.Name == "process_name" {
			names[e.Pid] = e.Args.Name
		}
		if e.Ph != "X" {
			continue
		}
		if e.Ts < ends[e.Pid]-0.002 || e.Name == "MPI_Sendrecv" && (e.Args.Peer != e.Pid%3 || e.Args.Bytes != 8000) {
			t.Errorf("%+v follows a call that ended at %f", e, ends[e.Pid])
		}
		ends[e.Pid] = e.Ts + e.Dur
		calls[e.Name] += max(e.Args.Calls, 1)
	}
	if trace.OtherData.Version != 1 || calls["MPI_Sendrecv"] != 30 || calls["MPI_Iprobe"] != 300 || calls["MPI_Finalize"] != 3 || names[3] != "rank 2" {
		t.Errorf("version %d has the calls %v of %v", trace.OtherData.Version, calls, names)
	}
}

// arrows describes each arrow by the slices to which a viewer would attach its ends.
func (parsed trace) arrows(t *testing.T) (arrows []string) {
	t.Helper()
	events, ends := parsed.TraceEvents, 0
	sliceOf := func(end event) event {
		return events[slices.IndexFunc(events, func(e event) bool {
			return e.Ph == "X" && e.Pid == end.Pid && e.Ts <= end.Ts && end.Ts <= e.Ts+e.Dur
		})]
	}
	for _, start := range events {
		if start.Ph == "f" {
			ends++
		}
		if start.Ph != "s" {
			continue
		}
		i := slices.IndexFunc(events, func(e event) bool { return e.Ph == "f" && e.ID == start.ID && e.Name == start.Name })
		if i < 0 || events[i].Ts < start.Ts || events[i].Args != start.Args {
			t.Fatalf("%+v has no end, or a wrong one", start)
		}
		send := sliceOf(start)
		arrows = append(arrows, fmt.Sprintf("%s of %d -> %s, tag %d on %s", send.Name, send.Args.Bytes, sliceOf(events[i]).Name, start.Args.Tag, start.Args.Communicator))
	}
	if ends != len(arrows) {
		t.Errorf("%d arrows have %d ends", len(arrows), ends)
	}
	return arrows
}

func TestTraceHasAnArrowForEachMessage(t *testing.T) {
	t.Parallel()
	_, text := produce(t, "mpiexec --trace -n 2 arrows", "gompi-trace.json")
	want := []string{
		"MPI_Send of 1 -> MPI_Wait, tag 5 on MPI_COMM_WORLD",
		"MPI_Isend of 2 -> MPI_Waitany, tag 5 on MPI_COMM_WORLD",
		"MPI_Send of 3 -> MPI_Recv, tag 5 on MPI_COMM_WORLD",
		`MPI_Send of 4 -> MPI_Recv, tag 5 on "reversed"`,
		"MPI_Send of 5 -> MPI_Test, tag 6 on MPI_COMM_WORLD",
		"MPI_Send of 6 -> MPI_Mprobe, tag 7 on MPI_COMM_WORLD",
	}
	if diff := cmp.Diff(want, parseTrace(text).arrows(t)); diff != "" {
		t.Error(diff)
	}

	_, text = produce(t, "mpiexec --trace -n 3 stencil", "gompi-trace.json")
	counts := map[string]int{}
	for _, arrow := range parseTrace(text).arrows(t) {
		counts[arrow]++
	}
	if diff := cmp.Diff(map[string]int{
		"MPI_Sendrecv of 8000 -> MPI_Sendrecv, tag 0 on MPI_COMM_WORLD": 30,
		"MPI_Startall of 160 -> MPI_Waitall, tag 1 on MPI_COMM_WORLD":   30,
	}, counts); diff != "" {
		t.Error(diff)
	}
}
