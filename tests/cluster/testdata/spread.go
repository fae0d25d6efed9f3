// Spread prints how many ranks and hosts the job has, after a long message has gone round them.
package main

import (
	"fmt"
	"slices"

	"gompi/mpi"
	_ "gompi/mpi/cluster"
)

func main() {
	mpi.Run(func(world *mpi.Comm) error {
		rank, n := world.Rank(), world.Size()
		data := slices.Repeat([]int{rank}, 1<<18)
		if _, err := mpi.Sendrecv(world, data, (rank+1)%n, data, (rank+n-1)%n, 0); err != nil || slices.Min(data) != (rank+n-1)%n || slices.Max(data) != data[0] {
			return fmt.Errorf("the message is wrong: %w", err)
		}
		host, err := world.SplitShared()
		if err != nil {
			return err
		}
		hosts, err := mpi.AllreduceValue(world, 1-min(host.Rank(), 1), mpi.Sum)
		if rank == 0 {
			fmt.Printf("%d ranks on %d hosts\n", n, hosts)
		}
		return err
	})
}
