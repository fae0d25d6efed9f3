// Counter deals out tasks with no master: a rank takes its next task by adding to a counter in rank 0's
// memory, without rank 0's help. It checks that every task was done exactly once.
package main

import (
	"fmt"
	"slices"

	"gompi/mpi"
)

const tasks = 1000

func main() { mpi.Run(run) }

func run(world *mpi.Comm) error {
	counter, err := mpi.NewWindow[int](world, 1)
	if err != nil {
		return err
	}
	if err := counter.RLock(0); err != nil {
		return err
	}
	done := make([]int, tasks)
	for {
		task, err := counter.FetchAndOp(1, 0, 0, mpi.Sum)
		if err != nil {
			return err
		}
		if task >= tasks {
			break
		}
		done[task]++
	}
	if err := counter.Unlock(0); err != nil {
		return err
	}

	if err := mpi.Allreduce(world, done, done, mpi.Sum); err != nil {
		return err
	}
	if task := slices.IndexFunc(done, func(times int) bool { return times != 1 }); task >= 0 {
		return fmt.Errorf("task %d was done %d times", task, done[task])
	}
	if world.Rank() == 0 {
		fmt.Printf("%d ranks did each of %d tasks once\n", world.Size(), tasks)
	}
	return counter.Free()
}
