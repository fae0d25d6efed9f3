package main

import (
	"errors"
	"slices"

	"gompi/shmem/topology"
)

var smallMessage = sized("ping-pong", 8)

// latency times the bare line in each library's own processes, right before its messages.
func (b *bench) latency() error {
	if len(topology.Allowed()) < 2 {
		return errors.New("a cache line needs two CPUs to move between")
	}
	b.comparison("Latency of 8 bytes, one way", b.libraries)
	for _, level := range []struct {
		title    string
		message  task
		multiple bool
	}{
		{"`MPI_THREAD_SINGLE`", smallMessage, false},
		{"`MPI_THREAD_MULTIPLE`, after a second thread has called", sized("ping-pong-after-thread", 8), true},
	} {
		err := b.withJobs(b.libraries, shape{ranks: 2, multiple: level.multiple}, func(jobs []*job) error {
			bare, message := make(result, len(jobs)), make(result, len(jobs))
			for range 5 * b.rounds {
				for i := range jobs {
					both, err := measure(jobs[i:i+1], []task{{name: "bare-line"}, level.message}, 1, b.turn/2)
					if err != nil {
						return err
					}
					bare[i], message[i] = append(bare[i], both[0][0]...), append(message[i], both[1][0]...)
				}
			}
			b.compare(level.title, message, timeText)
			b.row("A bare cache line", append(bare.cells(timeText), "")...)
			excess := make([]string, len(jobs))
			for i := range jobs {
				excess[i] = timeText(message[i].against(bare[i], difference))
			}
			b.row("Above the line, round by round", slices.Concat(excess, []string{""})...)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
