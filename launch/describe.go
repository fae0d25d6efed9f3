package launch

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gompi/diag"
	"gompi/diag/symbols"
	"gompi/shmem"
	"gompi/shmem/topology"
)

// hostsAnswerTime is how long a rank has to gather the statements of all hosts.
const hostsAnswerTime = 10 * time.Second

// describe is mpiexec --describe. It prints what the jobs that have a rank among some processes are
// waiting for. whose is a process, which stands for its descendants too, or the id of an mpiexec on any host.
func describe(whose string) error {
	pids := processes("environ", func(env string) bool {
		return slices.Contains(filepath.SplitList(environ(strings.Split(env, "\x00")).get(familyVariable)), whose)
	})
	if pid, err := strconv.Atoi(whose); err == nil {
		pids = descendants(pid)
	}
	described := map[uint64]bool{}
	for _, pid := range pids {
		segment := shmem.SegmentOf(pid)
		if segment == nil {
			continue
		}
		if !described[segment.Job()] {
			snapshot, err := inquire(segment)
			if err != nil {
				return err
			}
			described[segment.Job()] = true
			sayLines("what the ranks are doing", snapshot.Lines(symbols.Namer()))
		}
		_ = segment.Close() // nothing is lost with it
	}
	if len(described) == 0 {
		return fmt.Errorf("no rank of %s on this host has completed MPI_Init", whose)
	}
	return nil
}

// descendants returns a process, its children, theirs and so on.
func descendants(pid int) []int {
	children := map[int][]int{}
	for _, child := range processes("status", func(string) bool { return true }) {
		_, rest, _ := strings.Cut(topology.System("/proc/"+strconv.Itoa(child)+"/status"), "\nPPid:")
		line, _, _ := strings.Cut(rest, "\n")
		children[firstNumber(line)] = append(children[firstNumber(line)], child)
	}
	all := []int{pid}
	for i := 0; i < len(all); i++ {
		all = append(all, children[all[i]]...)
		delete(children, all[i])
	}
	return all
}

// inquire asks the ranks of a job on this host itself. For a job that spans hosts it asks this host's first rank.
func inquire(segment *shmem.Segment) (*diag.Snapshot, error) {
	pause, first := func() { time.Sleep(time.Millisecond) }, segment.WaitState(0)
	if !first.Spans.Load() {
		return diag.Inquire(segment, answerTime, pause), nil
	}
	question := first.Job.Asked.Add(1)
	for deadline := time.Now().Add(hostsAnswerTime); first.Job.Answered.Load() < question; pause() {
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("rank %d, which speaks for this host, does not answer; try another host", segment.Card(0).Rank)
		}
	}
	return diag.Decode[diag.Snapshot](segment.Answer(&first.Job, question))
}
