package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"time"
)

// leadCap keeps one runaway case from carrying the mean.
const leadCap = 4

// pairTasks say nothing more with further ranks.
var pairTasks = []task{
	sized("ping-pong", 8), sized("ping-pong", 2*kib), sized("ping-pong", 32*kib), sized("ping-pong", 512*kib), sized("ping-pong", 8*mib),
	sized("stream", 8), sized("stream", 128*kib),
	{name: "backlog", argument: 1000}, {name: "empty-probe"},
	sized("strided", 8*kib), sized("put-flush", 8), sized("put-flush", 64*kib), {name: "fetch-add"},
}

var groupTasks = []task{
	sized("exchange", 256), sized("exchange", 128*kib),
	{name: "barrier"},
	sized("bcast", 8), sized("bcast", 2*mib),
	sized("allreduce", 8), sized("allreduce", 32*kib), sized("allreduce", 2*mib),
	sized("user-allreduce", 32*kib), sized("iallreduce", 8), sized("reduce", 32*kib), sized("scan", 8),
	sized("allgather", 2*kib), sized("alltoall", 32), sized("alltoall", 32*kib),
	{name: "comm-dup"}, {name: "comm-split"}, sized("put-fence", 8),
}

func (b *bench) operations(ranks int) error {
	tasks, turn := groupTasks, 3*b.turn // ranks that share CPUs need longer to settle
	if ranks == 2 {
		tasks, turn = slices.Concat(pairTasks, groupTasks), b.turn
	}
	return b.compareTasks(fmt.Sprintf("%d ranks", ranks), ranks, tasks, b.rounds, turn)
}

func (b *bench) files() error {
	// The peers close a file without waiting for the disk, so gompi is told to do the same work.
	if err := os.Setenv("GOMPI_FILE_CLOSE_SYNC", "0"); err != nil {
		return err
	}
	var tasks []task
	for _, name := range []string{"write-rows", "write-columns", "read-rows", "read-columns"} {
		tasks = append(tasks, sized(name, 256*mib))
	}
	return b.compareTasks("Files, 2 ranks, closed without a sync (GOMPI_FILE_CLOSE_SYNC=0)", 2, tasks, b.fewRounds(), b.turn)
}

func (b *bench) selected(tasks []task) []task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return !b.only.MatchString(t.String()) })
}

func (b *bench) compareTasks(title string, ranks int, tasks []task, rounds int, turn time.Duration) error {
	if tasks = b.selected(tasks); len(tasks) == 0 {
		return nil
	}
	libraries := b.able(ranks)
	return b.withJobs(libraries, shape{ranks: ranks}, func(jobs []*job) error {
		results, err := measure(jobs, tasks, rounds, turn)
		if err != nil {
			return err
		}
		b.comparison(title, libraries)
		leads := make([]float64, len(tasks))
		for i, r := range results {
			b.compare(tasks[i].String(), r, timeText)
			leads[i] = r.lead()
		}
		if len(libraries) > 1 {
			worst := slices.Min(leads)
			fmt.Fprintf(b.out, "\nThe geometric mean of the leads is %.2f, with none counted above %d. The least is %.2f, at %s.\n",
				cappedMean(leads), leadCap, worst, tasks[slices.Index(leads, worst)])
		}
		return nil
	})
}

func cappedMean(leads []float64) float64 {
	sum := 0.0
	for _, lead := range leads {
		sum += math.Log(min(lead, leadCap))
	}
	return math.Exp(sum / float64(len(leads)))
}

// flush pretends that each rank has a host of its own, so that operations travel as messages.
func (b *bench) flush() error {
	var tasks []task
	for targets, last := 1, 0; targets != last; targets, last = min(2*targets, b.ranks-1), targets {
		tasks = append(tasks, task{name: "flush-all-and-barrier", argument: targets}, task{name: "all-flush-all", argument: targets})
	}
	hosts := shape{ranks: b.ranks, env: []string{fmt.Sprint("GOMPI_HOSTS=", b.ranks)}}
	return b.withJobs(b.libraries[:1], hosts, func(jobs []*job) error {
		results, err := measure(jobs, tasks, b.rounds, b.turn)
		if err != nil {
			return err
		}
		b.table(fmt.Sprintf("Completing one-sided operations, %d pretended hosts", b.ranks),
			"Targets of a rank", "`MPIX_Win_all_flush_all`", "Flush and barrier", "Lead")
		for i := 0; i < len(tasks); i += 2 {
			b.compare(fmt.Sprint(tasks[i].argument), result{results[i+1][0], results[i][0]}, timeText)
		}
		return nil
	})
}
