package diagnosis

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gompi/diag/render"
	"gompi/tests/harness"
)

func produce(t *testing.T, script, file string) (output, content string) {
	t.Helper()
	job := harness.Shell(t, script)
	said, jobErr := job.CombinedOutput()
	data, err := os.ReadFile(filepath.Join(job.Dir, file))
	if jobErr != nil || err != nil {
		t.Fatalf("%s gave %v, %v and\n%s", script, jobErr, err, said)
	}
	return string(said), string(data)
}

func TestProfileCountsWhatTheProgramDid(t *testing.T) {
	t.Parallel()
	const argument = "</script><b>"
	output, page := produce(t, "mpiexec --profile -n 4 stencil '"+argument+"'", "gompi-profile.html")
	for _, line := range []string{`profile of 4 ranks over `, `MPI_Sendrecv +40 .* 312.5 KiB`, `(?m)^  3 .*%$`, `the profile is in gompi-profile.html`} {
		if !regexp.MustCompile(line).MatchString(output) {
			t.Errorf("no %s in\n%s", line, output)
		}
	}
	if strings.Contains(page, argument) || regexp.MustCompile(`(src|href)=|https?:`).MatchString(page) {
		t.Error("the page has the program's argument as markup, or needs another file")
	}
	var s render.Summary
	must(json.Unmarshal([]byte(regexp.MustCompile(`application/json">(.*)</script>`).FindStringSubmatch(page)[1]), &s))
	if s.Version != 1 || s.Command != "mpiexec -n 4 stencil "+argument {
		t.Errorf("version %d of %q", s.Version, s.Command)
	}

	var flows [][5]int
	for rank := range 4 {
		flows = append(flows, [5]int{0, rank, (rank + 1) % 4, 10, 80000}, [5]int{0, rank, (rank + 3) % 4, 10, 800}, [5]int{2, (rank + 2) % 4, rank, 1, 400})
		if rank < 3 {
			flows = append(flows, [5]int{1, 3, rank, 1, 800})
		}
	}
	slices.SortFunc(flows, func(a, b [5]int) int { return slices.Compare(a[:], b[:]) })
	if diff := cmp.Diff(flows, s.Flows); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([3][64]int{{7: 40, 13: 40}, {10: 3}, {9: 4}}, s.Sizes); diff != "" {
		t.Error(diff)
	}
	want := map[string][2]int{"MPI_Startall": {40, 6400}, "MPI_Allreduce": {40, 320}, "MPI_Iprobe": {400, 0}, "MPI_Get": {4, 1600}, "MPI_Finalize": {4, 0}}
	for _, f := range s.Functions {
		if want[f.Name] == [2]int{f.Calls, f.Bytes} {
			delete(want, f.Name)
		}
	}
	if len(want) > 0 {
		t.Errorf("%v are not among %v", want, s.Functions)
	}
	for rank, r := range s.Ranks {
		if r.Waiting > r.InMPI || r.InMPI > r.Elapsed || rank < 3 && r.Waiting == 0 {
			t.Errorf("rank %d has %+v", rank, r)
		}
	}
}

func TestTraceHoldsEveryCallInOrder(t *testing.T) {
	t.Parallel()
	_, text := produce(t, "seq 99999 >t.json; mpiexec --trace-file t.json -n 3 stencil", "t.json")
	var trace struct {
		OtherData   struct{ Version int }
		TraceEvents []struct {
			Ph, Name string
			Pid      int
			Ts, Dur  float64
			Args     struct {
				Name               string
				Calls, Peer, Bytes int
			}
		}
	}
	must(json.Unmarshal([]byte(text), &trace))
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

func TestResultsWhenSomethingGoesWrong(t *testing.T) {
	play(t, map[string]scenario{
		"bad path":  {"mpiexec --profile-file no/such.html -n 1 echo ran", 2, "mpiexec: cannot write the profile: open no/such.html: no such file or directory"},
		"full disk": {"mpiexec --trace-file /dev/full -n 1 stencil", 1, "mpiexec: the trace was lost: *no space left on device"},
		"too many calls": {"mpiexec --trace-file /dev/null -n 1 hang many_calls", 0,
			"mpiexec: the trace of rank 0 ends early, at its limit of 1000000 calls\nmpiexec: the trace is in /dev/null"},
		"no MPI": {"echo old >gompi-trace.json; mpiexec --trace --profile -n 1 true; ls; cat gompi-trace.json", 0,
			"mpiexec: there is no profile, *\nmpiexec: there is no trace, *\ngompi-trace.json\nold"},
		"deadlock": {"mpiexec --trace -n 2 hang collectives 2>err; tail -1 err; grep -c MPI_Barrier gompi-trace.json", 0,
			"mpiexec: the trace is in gompi-trace.json\n200"},
	})
}
