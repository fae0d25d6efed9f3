package main

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
)

// tolerance is how far a size's time may stray from what its neighbour's implies.
const tolerance = 1.25

var sizeAxis = axis{"Message size", []float64{0, 8, 64, 512, 4 * kib, 32 * kib, 256 * kib, 2 * mib, 16 * mib, 64 * mib}, sizeText}

// sweepSizes returns 0, the powers of two from unit to 64 MiB, and the sizes halfway between.
func sweepSizes(unit int) []int {
	sizes := []int{0, unit}
	for size := 2 * unit; size < 64*mib; size *= 2 {
		sizes = append(sizes, size, size+size/2)
	}
	return append(sizes, 64*mib)
}

func (b *bench) sweep() error {
	if err := os.MkdirAll(b.plots, 0o777); err != nil {
		return err
	}
	libraries := b.able(2)
	return b.withJobs(libraries, shape{ranks: 2}, func(jobs []*job) error {
		for _, c := range []task{sized("ping-pong", 1), sized("stream", 1), sized("allreduce", 8), sized("bcast", 1)} {
			var tasks []task
			for _, size := range sweepSizes(c.argument) {
				tasks = append(tasks, sized(c.name, size))
			}
			if tasks = b.selected(tasks); len(tasks) == 0 {
				continue
			}
			results, err := measure(jobs, tasks, b.fewRounds(), b.turn/4)
			if err != nil {
				return err
			}
			b.reportSweep(libraries, tasks, results)
			if err := b.plotSweep(libraries, tasks, results); err != nil {
				return err
			}
		}
		return nil
	})
}

// cliff describes a step between two sizes that a better choice of method would remove: the larger
// costs more for each byte, or less in all. It is "" if there is none.
func cliff(smaller, larger int, before, after series) string {
	growth, fair := after.against(before, ratio), float64(larger)/float64(max(smaller, 1))
	if growth <= fair*tolerance && growth >= 1/tolerance {
		return ""
	}
	return fmt.Sprintf("%s to %s takes %.2f times as long", sizeText(float64(smaller)), sizeText(float64(larger)), growth)
}

// reportSweep prints the powers of four, and each size that is a cliff or a loss.
func (b *bench) reportSweep(libraries []*library, tasks []task, results []result) {
	b.comparison("Sizes of "+tasks[0].name+", 2 ranks", libraries)
	var cliffs []string
	for i, t := range tasks {
		size := uint(t.argument)
		notable := size == 0 || i == len(tasks)-1 || bits.OnesCount(size) == 1 && bits.TrailingZeros(size)%2 == 0
		if i > 0 {
			if text := cliff(tasks[i-1].argument, t.argument, results[i-1][0], results[i][0]); text != "" {
				cliffs, notable = append(cliffs, text), true
			}
		}
		if notable || results[i].lead() < 1 {
			b.compare(sizeText(float64(size)), results[i], timeText)
		}
	}
	if cliffs == nil {
		cliffs = []string{"none"}
	}
	fmt.Fprintf(b.out, "\nCliffs of gompi among %d sizes: %s.\n", len(tasks), strings.Join(cliffs, "; "))
}

func (b *bench) plotSweep(libraries []*library, tasks []task, results []result) error {
	name := tasks[0].name
	latency := plot{title: "Time of " + name + ", 2 ranks (lower is better)", across: sizeAxis, logarithmic: true, text: timeText}
	bandwidth := plot{title: "Bandwidth of " + name + ", 2 ranks (higher is better)", across: sizeAxis,
		text: func(y float64) string { return fmt.Sprintf("%.4g GB/s", y) }}
	for k, l := range libraries {
		times, rates := curve{name: l.name}, curve{name: l.name}
		for i, t := range tasks {
			bytes, nanoseconds := float64(t.argument), results[i][k].median()
			times.points = append(times.points, point{bytes, nanoseconds})
			rates.points = append(rates.points, point{bytes, bytes / nanoseconds})
		}
		latency.curves, bandwidth.curves = append(latency.curves, times), append(bandwidth.curves, rates)
	}
	for kind, p := range map[string]plot{"latency": latency, "bandwidth": bandwidth} {
		if err := os.WriteFile(filepath.Join(b.plots, name+"-"+kind+".svg"), p.svg(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
