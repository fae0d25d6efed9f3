// Faults does what its argument names.
package main

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"gompi/mpi"
)

// mixed has part.c for its other half.
func mixed(world *mpi.Comm) error {
	long := make([]float64, 1<<17)
	if _, err := mpi.Recv(world, long, world.Rank()+2, 0); err != nil {
		return err
	}
	sum, err := mpi.AllreduceValue(world, int32(long[len(long)-1]), mpi.Sum)
	if world.Rank() == 0 {
		fmt.Println(sum, "from C and Go")
	}
	return err
}

func giveUp(world *mpi.Comm) error {
	if world.Rank() == 1 {
		return errors.New("no input")
	}
	return world.Barrier()
}

func deadlock(world *mpi.Comm) error {
	_, err := mpi.Recv(world, []int{0}, 1-world.Rank(), 0)
	return err
}

// timer looks like a deadlock for longer than it takes to report one.
func timer(world *mpi.Comm) error {
	time.AfterFunc(3*time.Second, func() { _ = mpi.Send(world, []int{1}, 1-world.Rank(), 0) })
	return deadlock(world)
}

func types(world *mpi.Comm) (err error) {
	if world.Rank() == 0 {
		return mpi.Send(world, []int64{1}, 1, 0)
	}
	_, err = mpi.Recv(world, []float64{0}, 0, 0)
	return err
}

func death(world *mpi.Comm) error {
	if err := world.Barrier(); world.Rank() == 2 && err == nil {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	if err := world.Barrier(); !errors.Is(err, mpi.ErrRankFailed) && !errors.Is(err, mpi.ErrRevoked) {
		return fmt.Errorf("a barrier without rank 2 gave %w", err)
	}
	_ = world.Revoke()
	survivors, err := world.Shrink()
	if err != nil {
		return err
	}
	n, err := mpi.AllreduceValue(survivors, 1, mpi.Sum)
	if survivors.Rank() == 0 {
		fmt.Println(n, "ranks go on")
	}
	return err
}

func main() {
	mpi.Run(map[string]func(*mpi.Comm) error{
		"mixed": mixed, "error": giveUp, "deadlock": deadlock, "timer": timer, "types": types, "death": death,
	}[os.Args[1]])
}
