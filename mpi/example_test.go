package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"gompi/mpi"
)

// onRanks stands for mpiexec -n in these examples. A program calls mpi.Run.
func onRanks(n int, main func(world *mpi.Comm) error) {
	if err := mpi.RunLocal(context.Background(), n, main); err != nil {
		fmt.Println(err)
	}
}

func Example() {
	mpi.Run(func(world *mpi.Comm) error {
		total, err := mpi.AllreduceValue(world, world.Rank()+1, mpi.Sum)
		fmt.Printf("rank %d of %d: the total is %d\n", world.Rank(), world.Size(), total)
		return err
	})
	// Output: rank 0 of 1: the total is 1
}

func ExampleRecvSlice() {
	type particle struct {
		Position [3]float64
		ID       int32
	}
	onRanks(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return mpi.Send(world, []particle{{ID: 7}, {Position: [3]float64{1, 2, 3}, ID: 8}}, 1, 0)
		}
		particles, status, err := mpi.RecvSlice[particle](context.Background(), world, mpi.AnySource, mpi.AnyTag)
		fmt.Println(particles, "from rank", status.Source)
		return err
	})
	// Output: [{[0 0 0] 7} {[1 2 3] 8}] from rank 0
}

func ExampleAllreduce() {
	onRanks(3, func(world *mpi.Comm) error {
		digits := []int{world.Rank() + 1, 9 - world.Rank()}
		largest := make([]int, len(digits))
		if err := mpi.Allreduce(world, digits, largest, mpi.Max); err != nil {
			return err
		}
		// The same slice on both sides is reduced in place.
		err := mpi.Allreduce(world, digits, digits, func(a, b int) int { return a * b })
		if world.Rank() == 0 {
			fmt.Println(largest, digits)
		}
		return err
	})
	// Output: [3 9] [6 504]
}

func ExampleRequest_Wait() {
	onRanks(1, func(world *mpi.Comm) error {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
		defer cancel()
		request := mpi.Irecv(world, make([]byte, 100), mpi.AnySource, 0)
		_, err := request.Wait(ctx)
		fmt.Println(err)

		// The receive is still posted, so withdraw it.
		if err := request.Cancel(); err != nil {
			return err
		}
		_, err = request.Wait(context.Background())
		fmt.Println(errors.Is(err, mpi.ErrCanceled))
		return nil
	})
	// Output:
	// context deadline exceeded
	// true
}

func ExampleViewOf() {
	onRanks(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			matrix := []int{
				11, 12, 13,
				21, 22, 23,
			}
			return mpi.ViewOf(matrix, 2, 3).Slice(1, 2, 3).Send(world, 1, 0)
		}
		column := make([]int, 2)
		_, err := mpi.Recv(world, column, 0, 0)
		fmt.Println(column)
		return err
	})
	// Output: [13 23]
}

func ExampleWindow() {
	onRanks(3, func(world *mpi.Comm) error {
		squares, err := mpi.NewWindow[int](world, world.Size())
		if err != nil {
			return err
		}
		rank := world.Rank()
		if err := errors.Join(squares.Fence(), squares.Put([]int{rank * rank}, 0, rank), squares.Fence()); err != nil {
			return err
		}
		if rank == 0 {
			fmt.Println(squares.Local())
		}
		return squares.Free()
	})
	// Output: [0 1 4]
}

func ExampleFile() {
	name := filepath.Join(os.TempDir(), fmt.Sprint("letters", os.Getpid()))
	defer os.Remove(name) //nolint:errcheck // it is only an example
	onRanks(3, func(world *mpi.Comm) error {
		f, err := mpi.OpenFile[byte](world, name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
		if err != nil {
			return err
		}
		_, err = f.WriteAtAll([]byte{'a' + byte(world.Rank())}, int64(world.Rank()))
		return errors.Join(err, f.Close())
	})
	text, _ := os.ReadFile(name)
	fmt.Printf("%s\n", text)
	// Output: abc
}
