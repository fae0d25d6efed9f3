package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var goTasks = []task{
	sized("ping-pong", 8), sized("ping-pong", 2*kib), sized("ping-pong", 32*kib), sized("ping-pong", 512*kib), sized("ping-pong", 8*mib),
	sized("stream", 8), sized("stream", 128*kib),
	sized("allreduce", 8), sized("allreduce", 32*kib), sized("allreduce", 2*mib),
}

// golang times package mpi beside C on gompi, and beside Go that calls Open MPI through cgo.
func (b *bench) golang() error {
	gompi := b.libraries[0]
	onHeap, err := b.goWorker("Go, `make`", gompi, []string{"CGO_ENABLED=0"})
	if err != nil {
		return err
	}
	allocated, inC := *onHeap, *gompi
	allocated.name, inC.name = "Go, `mpi.Alloc`", "C"
	allocated.launcher = slices.Concat([]string{"BENCH_BUFFERS=mpi.Alloc"}, gompi.launcher)
	libraries := []*library{&inC, onHeap, &allocated}
	if i := slices.IndexFunc(b.libraries, func(l *library) bool { return strings.HasSuffix(l.name, "Open MPI") }); i >= 0 {
		peer := b.libraries[i]
		wrapped, err := b.goWorker("Go, cgo, "+peer.name, peer, []string{"CGO_ENABLED=1", "CC=" + strings.Join(peer.compiler, " ")}, "-tags=cgompi")
		if err != nil {
			return err
		}
		libraries = append(libraries, wrapped)
	}
	tasks := b.selected(goTasks)
	return b.withJobs(libraries, shape{ranks: 2}, func(jobs []*job) error {
		results, err := measure(jobs, tasks, b.rounds, b.turn)
		if err != nil {
			return err
		}
		b.table("Go, 2 ranks; in brackets, the time over that from C", "", append(names(libraries), "Allocations a call")...)
		for i, r := range results {
			cells := r.cells(timeText)
			for k := 1; k < len(r); k++ {
				cells[k] += fmt.Sprintf(" (%.2f)", r[k].against(r[0], ratio))
			}
			allocations, operations, err := jobs[1].order("allocations", tasks[i], jobs[1].runs[tasks[i]])
			if err != nil {
				return err
			}
			b.row(tasks[i].String(), append(cells, fmt.Sprintf("%.2g", allocations/operations))...)
		}
		return nil
	})
}

// goWorker builds package goworker, and returns it as a library that another's launcher starts.
func (b *bench) goWorker(name string, under *library, env []string, flags ...string) (*library, error) {
	l := &library{name: name, launcher: under.launcher, programs: filepath.Join(under.programs, "go")}
	args := slices.Concat([]string{"build", "-trimpath", "-buildvcs=false", "-o", filepath.Join(l.programs, "worker")}, flags, []string{"gompi/bench/goworker"})
	if output, err := command(b.ctx, append(env, "go"), args...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the worker for %s: %w\n%s", name, err, output)
	}
	return l, nil
}
