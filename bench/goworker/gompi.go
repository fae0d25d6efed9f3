//go:build !cgompi

package main

import (
	"context"
	"os"

	"gompi/mpi"
)

var (
	world    *mpi.Comm
	requests [window]mpi.Request
)

func main() {
	mpi.Run(func(c *mpi.Comm) error {
		world, rank, size = c, c.Rank(), c.Size()
		outgoing, incoming = buffer[byte](capacity), buffer[byte](capacity)
		terms, sums = buffer[float64](capacity/8), buffer[float64](capacity/8)
		serve()
		return nil
	})
}

func buffer[T any](n int) []T {
	if os.Getenv("BENCH_BUFFERS") != "mpi.Alloc" {
		return make([]T, n)
	}
	shared, _, err := mpi.Alloc[T](world, n)
	must(err)
	return shared
}

func barrier()                        { must(world.Barrier()) }
func send(data []byte, dest, tag int) { must(mpi.Send(world, data, dest, tag)) }
func sum(terms, sums []float64)       { must(mpi.Allreduce(world, terms, sums, mpi.Sum)) }

func recv(data []byte, source, tag int) {
	_, err := mpi.Recv(world, data, source, tag)
	must(err)
}

func isend(data []byte, dest, slot int)   { requests[slot] = mpi.Isend(world, data, dest, 0) }
func irecv(data []byte, source, slot int) { requests[slot] = mpi.Irecv(world, data, source, 0) }
func waitAll()                            { must(mpi.WaitAll(context.Background(), requests[:]...)) }
