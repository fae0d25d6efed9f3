// Hello greets from every rank, and checks by a sum that all of them are there.
package main

import (
	"fmt"

	"gompi/mpi"
)

func main() {
	mpi.Run(func(world *mpi.Comm) error {
		greeting := fmt.Sprintf("hello from rank %d of %d", world.Rank(), world.Size())
		greetings, err := mpi.GatherSlices(world, []byte(greeting), 0)
		if err != nil {
			return err
		}
		for _, g := range greetings { // only rank 0 has any
			fmt.Printf("%s\n", g)
		}
		present, err := mpi.AllreduceValue(world, 1, mpi.Sum)
		if err == nil && present != world.Size() {
			return fmt.Errorf("%d ranks of %d are present", present, world.Size())
		}
		return err
	})
}
