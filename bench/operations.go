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
	tasks := groupTasks
	if ranks == 2 {
		tasks = slices.Concat(pairTasks, groupTasks)
	}
	return b.compareTasks(fmt.Sprintf("%d ranks", ranks), shape{ranks: ranks}, tasks, b.rounds, b.turnFor(ranks))
}

// patternTasks have the edge of a grid, a number of particles or a size as their argument.
var patternTasks = []task{
	{name: "halo-2d", argument: 100}, {name: "halo-2d", argument: 1500},
	{name: "halo-3d", argument: 16}, {name: "halo-3d", argument: 90},
	{name: "halo-3d-sendrecv", argument: 40}, {name: "halo-3d-persistent", argument: 40}, {name: "halo-3d-new-types", argument: 10},
	{name: "transpose", argument: 600}, {name: "cg", argument: 60}, {name: "pipelined-cg", argument: 60},
	sized("wavefront", 1200), sized("wavefront", 60*kib),
	sized("master-workers", 500), sized("master-workers", 100*kib), sized("consensus", 400),
	{name: "migration", argument: 30}, {name: "migration", argument: 3000},
	sized("buckets", 20*kib), sized("buckets", 3*mib),
	sized("shift-static", 70*kib), sized("shift-static", 1500*kib), sized("shift-fresh", 30*kib), sized("shift-fresh", 900*kib),
	sized("overlap", 50*kib), sized("overlap", 2*mib),
}

func (b *bench) patterns(ranks int) error {
	title := fmt.Sprintf("Patterns of applications, %d ranks", ranks)
	return b.compareTasks(title, shape{ranks: ranks}, patternTasks, b.rounds, b.turnFor(ranks))
}

// turnFor gives more ranks than two longer to settle, since they may share CPUs.
func (b *bench) turnFor(ranks int) time.Duration {
	if ranks > 2 {
		return 3 * b.turn
	}
	return b.turn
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
	return b.compareTasks("Files, 2 ranks, closed without a sync (GOMPI_FILE_CLOSE_SYNC=0)", shape{ranks: 2}, tasks, b.fewRounds(), b.turn)
}

func (b *bench) selected(tasks []task) []task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return !b.only.MatchString(t.String()) })
}

func (b *bench) compareTasks(title string, s shape, tasks []task, rounds int, turn time.Duration) error {
	if tasks = b.selected(tasks); len(tasks) == 0 {
		return nil
	}
	_, err := b.measureTasks(title, s, tasks, rounds, turn)
	return err
}

// measureTasks prints a table of the tasks on the libraries that can run the job, and returns its figures.
func (b *bench) measureTasks(title string, s shape, tasks []task, rounds int, turn time.Duration) (results []result, err error) {
	libraries := b.able(s.ranks)
	err = b.withJobs(libraries, s, func(jobs []*job) (err error) {
		if results, err = measure(jobs, tasks, rounds, turn); err != nil {
			return err
		}
		b.comparison(title, libraries)
		leads := make([]float64, len(tasks))
		for i, r := range results {
			b.compare(tasks[i].String(), r, timeText)
			leads[i] = r.lead()
		}
		if len(libraries) > 1 && len(tasks) > 1 {
			worst := slices.Min(leads)
			fmt.Fprintf(b.out, "\nThe geometric mean of the leads is %.2f, with none counted above %d. The least is %.2f, at %s.\n",
				cappedMean(leads), leadCap, worst, tasks[slices.Index(leads, worst)])
		}
		return nil
	})
	return results, err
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
