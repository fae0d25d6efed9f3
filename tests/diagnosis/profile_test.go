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
	job := harness.Shell(t, acrossHosts(script))
	said, jobErr := job.CombinedOutput()
	data, err := os.ReadFile(filepath.Join(job.Dir, file))
	if jobErr != nil || err != nil {
		t.Fatalf("%s gave %v, %v and\n%s", script, jobErr, err, said)
	}
	return string(said), string(data)
}

func dataIn(page string) []byte {
	return []byte(regexp.MustCompile(`application/json">(.*)</script>`).FindStringSubmatch(page)[1])
}

func summaryIn(page string) (s render.Summary) {
	must(json.Unmarshal(dataIn(page), &s))
	return s
}

func TestProfileCountsWhatTheProgramDid(t *testing.T) {
	t.Parallel()
	const argument = "</script><b>"
	output, page := produce(t, "mpiexec --profile -n 4 stencil '"+argument+"'", "gompi-profile.html")
	for _, line := range []string{`profile of 4 ranks over `, `MPI_Bcast +4 .* 2.3 KiB`, ` 4  MPI_Bcast on MPI_COMM_WORLD, in main \(stencil`,
		`ranks 0-2 waited for rank 3 in MPI_Bcast, in main`, `(?m)^  3 .*%$`, `the profile is in gompi-profile.html`} {
		if !regexp.MustCompile(line).MatchString(output) {
			t.Errorf("no %s in\n%s", line, output)
		}
	}
	if strings.Contains(page, argument) || regexp.MustCompile(`(src|href)=|https?:`).MatchString(page) {
		t.Error("the page has the program's argument as markup, or needs another file")
	}
	s := summaryIn(page)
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
	want := map[string][2]int{"MPI_Sendrecv": {40, 320000}, "MPI_Startall": {40, 6400},
		"MPI_Allreduce": {40, 320}, "MPI_Iprobe": {400, 0}, "MPI_Get": {4, 1600}, "MPI_Finalize": {4, 0}}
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

func TestProfileSaysWhoWaitedForWhom(t *testing.T) {
	t.Parallel()
	_, page := produce(t, "mpiexec --profile -n 4 late", "gompi-profile.html")
	waits := summaryIn(page).Waits
	for mark, want := range map[string]string{
		"@first_sum":  "ranks 0,2-3 for rank 1 in MPI_Allreduce on MPI_COMM_WORLD",
		"@second_sum": "ranks 0-1,3 for rank 2 in MPI_Allreduce on MPI_COMM_WORLD",
		"@pair_sum":   "rank 2 for rank 3 in MPI_Allreduce on a communicator made in waits (" + marks["@pair"] + ")",
		"@to_root":    "* for rank 3 in MPI_Reduce on MPI_COMM_WORLD",
		"@wildcard":   "rank 0 for rank 2 in MPI_Recv on MPI_COMM_WORLD",
		"@all":        "rank 0 for rank 2 in MPI_Waitall on MPI_COMM_WORLD",
		"@any":        "rank 0 for rank 1 in MPI_Waitany on MPI_COMM_WORLD",
		"@ibarrier":   "ranks 1-3 for rank 0 in MPI_Wait on MPI_COMM_WORLD",
	} {
		i := slices.IndexFunc(waits, func(w render.Wait) bool { return slices.Contains(w.Stack, "waits ("+marks[mark]+")") })
		if i < 0 {
			t.Errorf("nobody waited at %s", mark)
			continue
		}
		w := waits[i]
		if got := w.Waiters + " for " + w.Late + " in " + w.Function + " on " + w.Object; !strings.HasSuffix(got, strings.TrimPrefix(want, "*")) {
			t.Errorf("at %s: %s; want %s", mark, got, want)
		}
	}
}

func TestProfileTellsSitesAndCommunicatorsApart(t *testing.T) {
	t.Parallel()
	want := map[string]int{
		marks["@growing"] + " on <b>named</b>":                                           5000,
		marks["@growing"] + " on a communicator made in places (" + marks["@copy"] + ")": 15000,
		marks["@cycling"] + " on MPI_COMM_SELF":                                          20000,
		marks["@cycling_too"] + " on MPI_COMM_SELF":                                      20000,
	}
	for _, direct := range []string{"1", "0"} {
		_, page := produce(t, "GOMPI_DIRECT="+direct+" mpiexec --profile -n 1 late places", "gompi-profile.html")
		got := map[string]int{}
		for _, site := range summaryIn(page).Sites {
			if site.Function == "MPI_Allreduce" && len(site.Stack) == 3 {
				got[strings.Trim(strings.TrimPrefix(site.Stack[2], "places "), "()")+" on "+site.Object] += site.Calls
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with GOMPI_DIRECT=%s: %s", direct, diff)
		}
	}
}

func TestResultsWhenSomethingGoesWrong(t *testing.T) {
	play(t, map[string]scenario{
		"bad path":       {"mpiexec --profile-file no/such.html -n 1 echo ran", 2, "mpiexec: cannot write the profile: open no/such.html: no such file or directory"},
		"by the setting": {"GOMPI_PROFILE=1 mpiexec -n 1 stencil 2>&1 | tail -1", 0, "mpiexec: the profile is in gompi-profile.html"},
		"full disk":      {"mpiexec --trace-file /dev/full -n 1 stencil", 1, "mpiexec: the trace was lost: *no space left on device"},
		"too many calls": {"mpiexec --trace-file /dev/null -n 1 hang many_calls", 0,
			"mpiexec: the trace of rank 0 ends early, at its limit of 1000000 calls\nmpiexec: the trace is in /dev/null"},
		"no MPI": {"echo old >gompi-trace.json; mpiexec --trace --profile -n 1 true; ls; cat gompi-trace.json", 0,
			"mpiexec: there is no profile, *\nmpiexec: there is no trace, *\ngompi-trace.json\nold"},
		"deadlock": {"mpiexec --trace -n 2 hang collectives 2>err; tail -1 err; grep -c MPI_Barrier gompi-trace.json", 0,
			"mpiexec: the trace is in gompi-trace.json\n200"},
	})
}
