package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"gompi/shmem/topology"
)

// coreTasks are the collectives whose growth with the ranks tells most about a node: each at a size where flags
// set the time, and at one where copying does.
var coreTasks = []task{
	{name: "barrier"},
	sized("allreduce", 8), sized("allreduce", 32*kib), sized("allreduce", 2*mib),
	sized("bcast", 8), sized("bcast", 2*mib),
	sized("reduce", 32*kib), sized("scan", 8), sized("iallreduce", 8),
	sized("allgather", 8), sized("allgather", 32*kib),
	sized("alltoall", 32), sized("alltoall", 32*kib),
	sized("exchange", 256), sized("exchange", 128*kib),
}

// rankCounts returns the powers of two from 2 that are less than most, and most itself.
func rankCounts(most int) (counts []int) {
	for ranks := 2; ranks < most; ranks *= 2 {
		counts = append(counts, ranks)
	}
	return append(counts, max(most, 2))
}

// cores times collectives on more and more ranks. It prints a table for each count, and writes those to a report
// too, with a plot for each collective.
func (b *bench) cores() error {
	machine, tasks := topology.Read(topology.System, topology.Allowed()), b.selected(coreTasks)
	counts := rankCounts(len(machine.Cores))
	if b.ranksGiven {
		counts = rankCounts(b.ranks)
	}
	if len(tasks) == 0 {
		return nil
	}
	if err := os.MkdirAll(b.plots, 0o777); err != nil {
		return err
	}
	var tables bytes.Buffer
	b.out = io.MultiWriter(b.out, &tables)
	times := map[*library][][]point{} // by task
	for _, l := range b.libraries {
		times[l] = make([][]point, len(tasks))
	}
	for _, ranks := range counts {
		title := fmt.Sprintf("%d ranks", ranks)
		if ranks > len(machine.Cores) {
			title += fmt.Sprintf(", which share %d cores", len(machine.Cores))
		}
		results, err := b.measureTasks(title, shape{ranks: ranks}, tasks, b.fewRounds(), b.turnFor(ranks))
		if err != nil {
			return err
		}
		for k, l := range b.able(ranks) {
			for i, r := range results {
				times[l][i] = append(times[l][i], point{float64(ranks), r[k].median()})
			}
		}
	}

	report := bytes.NewBufferString(reportHeading(machine))
	for i, t := range tasks {
		p := plot{title: fmt.Sprintf("Time of %s (lower is better)", t), across: rankAxis(counts), logarithmic: true, text: timeText}
		for _, l := range b.libraries {
			p.curves = append(p.curves, curve{l.name, times[l][i]})
		}
		file := "cores-" + strings.ReplaceAll(t.String(), " ", "-") + ".svg"
		if err := os.WriteFile(filepath.Join(b.plots, file), p.svg(), 0o666); err != nil {
			return err
		}
		fmt.Fprintf(report, "![%s](%s)\n", t, file)
	}
	fmt.Fprint(report, "\n## Figures\n", &tables)
	path := filepath.Join(b.plots, "cores.md")
	fmt.Fprintln(os.Stderr, "bench: the report and its plots are in", path)
	return os.WriteFile(path, report.Bytes(), 0o666)
}

func reportHeading(machine *topology.Machine) string {
	sockets, caches := map[int]bool{}, map[int]bool{}
	for _, core := range machine.Cores {
		sockets[core.Socket], caches[core.L3] = true, true
	}
	return fmt.Sprintf("# Collectives by the number of ranks\n\n%s, Linux %s. Cores: %d. L3 caches: %d. NUMA nodes: %d. Sockets: %d.\n\n"+
		"Times are medians. A lead is the best peer's time over gompi's, taken round by round.\n\n## Plots\n\n",
		cpuid.CPU.BrandName, topology.System("/proc/sys/kernel/osrelease"), len(machine.Cores), len(caches), len(machine.Nodes), len(sockets))
}

func rankAxis(counts []int) axis {
	a := axis{label: "Ranks", text: func(ranks float64) string { return fmt.Sprint(ranks) }}
	for _, ranks := range counts {
		a.ticks = append(a.ticks, float64(ranks))
	}
	return a
}
