// Reduction summarizes numbers that are spread over the ranks, with a struct and a function of its own.
package main

import (
	"fmt"

	"gompi/mpi"
)

// A summary has no pointers, so it can be sent as it is.
type summary struct {
	Count       int
	Sum         float64
	Largest     float64
	LargestRank int32
}

// merge is associative, which is all that a reduction needs. Of equal values, the lower rank's wins.
func merge(a, b summary) summary {
	a.Count, a.Sum = a.Count+b.Count, a.Sum+b.Sum
	if b.Largest > a.Largest {
		a.Largest, a.LargestRank = b.Largest, b.LargestRank
	}
	return a
}

// summarize stands for a rank's own work.
func summarize(rank int) (s summary) {
	for i := range 10 + rank {
		x := float64((7*rank + 3*i*i) % 101)
		s = merge(s, summary{1, x, x, int32(rank)})
	}
	return s
}

func main() {
	mpi.Run(func(world *mpi.Comm) error {
		all, err := mpi.AllreduceValue(world, summarize(world.Rank()), merge)
		if err != nil {
			return err
		}
		var want summary
		for rank := range world.Size() {
			want = merge(want, summarize(rank))
		}
		if all != want {
			return fmt.Errorf("the summary is %+v, and should be %+v", all, want)
		}
		if world.Rank() == 0 {
			fmt.Printf("%d numbers with a mean of %.2f; the largest is %v, on rank %d\n",
				all.Count, all.Sum/float64(all.Count), all.Largest, all.LargestRank)
		}
		return nil
	})
}
