package mpi

import (
	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/errs"
)

// The collectives that move data without combining them.

var (
	fnBarrier, fnIbarrier       = describe("Comm.Barrier", "MPI_Barrier"), describe("Comm.Ibarrier", "MPI_Ibarrier")
	fnBcast, fnIbcast           = describe("Bcast", "MPI_Bcast"), describe("Ibcast", "MPI_Ibcast")
	fnGather, fnIgather         = describe("Gather", "MPI_Gather"), describe("Igather", "MPI_Igather")
	fnGatherv, fnIgatherv       = describe("Gatherv", "MPI_Gatherv"), describe("Igatherv", "MPI_Igatherv")
	fnScatter, fnIscatter       = describe("Scatter", "MPI_Scatter"), describe("Iscatter", "MPI_Iscatter")
	fnScatterv, fnIscatterv     = describe("Scatterv", "MPI_Scatterv"), describe("Iscatterv", "MPI_Iscatterv")
	fnAllgather, fnIallgather   = describe("Allgather", "MPI_Allgather"), describe("Iallgather", "MPI_Iallgather")
	fnAllgatherv, fnIallgatherv = describe("Allgatherv", "MPI_Allgatherv"), describe("Iallgatherv", "MPI_Iallgatherv")
	fnAlltoall, fnIalltoall     = describe("Alltoall", "MPI_Alltoall"), describe("Ialltoall", "MPI_Ialltoall")
	fnAlltoallv, fnIalltoallv   = describe("Alltoallv", "MPI_Alltoallv"), describe("Ialltoallv", "MPI_Ialltoallv")
)

// Barrier returns when every rank has called it.
func (c *Comm) Barrier() error { return c.begin(fnBarrier).call(barrier) }

// Ibarrier starts a [Comm.Barrier].
func (c *Comm) Ibarrier() Request { return c.begin(fnIbarrier).start(barrier) }

// Bcast copies the root's buf to that of every other rank, which must be as long.
func Bcast[T any](c *Comm, buf []T, root int) error {
	return c.begin(fnBcast).rooted(root).sending(sliceOf(buf)).call(bcast)
}

// Ibcast starts a [Bcast].
func Ibcast[T any](c *Comm, buf []T, root int) Request {
	return c.begin(fnIbcast).rooted(root).sending(sliceOf(buf)).start(bcast)
}

// Gather fills the root's recv with every rank's send, in the order of the ranks. All of those have
// one length. The root's may be its own part of recv, and other ranks may pass nil for recv.
func Gather[T any](c *Comm, send, recv []T, root int) error {
	return between(c, fnGather, send, recv).rooted(root).amongAtRoot(recvSide, nil).call(gather)
}

// Igather starts a [Gather].
func Igather[T any](c *Comm, send, recv []T, root int) Request {
	return between(c, fnIgather, send, recv).rooted(root).amongAtRoot(recvSide, nil).start(gather)
}

// Gatherv is [Gather] in which rank i sends counts[i] elements. Only the root needs counts.
func Gatherv[T any](c *Comm, send, recv []T, counts []int, root int) error {
	return between(c, fnGatherv, send, recv).rooted(root).amongAtRoot(recvSide, given(counts)).call(gather)
}

// Igatherv starts a [Gatherv].
func Igatherv[T any](c *Comm, send, recv []T, counts []int, root int) Request {
	return between(c, fnIgatherv, send, recv).rooted(root).amongAtRoot(recvSide, given(counts)).start(gather)
}

// Scatter deals the root's send out to every rank's recv. It is the reverse of [Gather].
func Scatter[T any](c *Comm, send, recv []T, root int) error {
	return between(c, fnScatter, send, recv).rooted(root).amongAtRoot(sendSide, nil).call(scatter)
}

// Iscatter starts a [Scatter].
func Iscatter[T any](c *Comm, send, recv []T, root int) Request {
	return between(c, fnIscatter, send, recv).rooted(root).amongAtRoot(sendSide, nil).start(scatter)
}

// Scatterv is [Scatter] in which rank i receives counts[i] elements. Only the root needs counts.
func Scatterv[T any](c *Comm, send, recv []T, counts []int, root int) error {
	return between(c, fnScatterv, send, recv).rooted(root).amongAtRoot(sendSide, given(counts)).call(scatter)
}

// Iscatterv starts a [Scatterv].
func Iscatterv[T any](c *Comm, send, recv []T, counts []int, root int) Request {
	return between(c, fnIscatterv, send, recv).rooted(root).amongAtRoot(sendSide, given(counts)).start(scatter)
}

// Allgather is [Gather] with every rank as a root.
func Allgather[T any](c *Comm, send, recv []T) error {
	return between(c, fnAllgather, send, recv).among(recvSide, nil).call(allgather)
}

// Iallgather starts an [Allgather].
func Iallgather[T any](c *Comm, send, recv []T) Request {
	return between(c, fnIallgather, send, recv).among(recvSide, nil).start(allgather)
}

// Allgatherv is [Gatherv] with every rank as a root.
func Allgatherv[T any](c *Comm, send, recv []T, counts []int) error {
	return between(c, fnAllgatherv, send, recv).among(recvSide, given(counts)).call(allgather)
}

// Iallgatherv starts an [Allgatherv].
func Iallgatherv[T any](c *Comm, send, recv []T, counts []int) Request {
	return between(c, fnIallgatherv, send, recv).among(recvSide, given(counts)).start(allgather)
}

// Alltoall cuts send into an equal block for each rank, and fills recv with the blocks that the ranks
// have for this one. The two may be the same slice.
func Alltoall[T any](c *Comm, send, recv []T) error {
	return between(c, fnAlltoall, send, recv).transposing().call(alltoall)
}

// Ialltoall starts an [Alltoall].
func Ialltoall[T any](c *Comm, send, recv []T) Request {
	return between(c, fnIalltoall, send, recv).transposing().start(alltoall)
}

// Alltoallv is [Alltoall] that sends sendCounts[i] elements to rank i, and receives recvCounts[i] from
// it. The two slices must not overlap.
func Alltoallv[T any](c *Comm, send, recv []T, sendCounts, recvCounts []int) error {
	o := between(c, fnAlltoallv, send, recv).apart()
	return o.varying(sendSide, o.size(), sendCounts).varying(recvSide, o.size(), recvCounts).call(alltoall)
}

// Ialltoallv starts an [Alltoallv].
func Ialltoallv[T any](c *Comm, send, recv []T, sendCounts, recvCounts []int) Request {
	o := between(c, fnIalltoallv, send, recv).apart()
	return o.varying(sendSide, o.size(), sendCounts).varying(recvSide, o.size(), recvCounts).start(alltoall)
}

// GatherSlices returns every rank's send on the root, and nil elsewhere. They may have any lengths.
func GatherSlices[T any](c *Comm, send []T, root int) ([][]T, error) {
	var counts []int
	if c != nil && c.rank == root {
		counts = make([]int, c.size)
	}
	if err := Gather(c, []int{len(send)}, counts, root); err != nil {
		return nil, err
	}
	all, parts := roomFor[T](counts)
	return parts, Gatherv(c, send, all, counts, root)
}

// AllgatherSlices is [GatherSlices] with every rank as a root.
func AllgatherSlices[T any](c *Comm, send []T) ([][]T, error) {
	var counts []int
	if c != nil {
		counts = make([]int, c.size)
	}
	if err := Allgather(c, []int{len(send)}, counts); err != nil {
		return nil, err
	}
	all, parts := roomFor[T](counts)
	return parts, Allgatherv(c, send, all, counts)
}

// roomFor returns a new slice, and its parts of the given lengths.
func roomFor[T any](counts []int) (all []T, parts [][]T) {
	total := 0
	for _, count := range counts {
		total += count
	}
	all = make([]T, total)
	rest := all
	for _, count := range counts {
		parts, rest = append(parts, rest[:count:count]), rest[count:]
	}
	return all, parts
}

// between begins a collective that has two buffers.
func between[T any](c *Comm, fn *call.Function, send, recv []T) *operation {
	return c.begin(fn).sending(sliceOf(send)).receiving(sliceOf(recv))
}

// transposing cuts both buffers of an all-to-all into equal blocks.
func (o *operation) transposing() *operation {
	return o.sameOrApart().evenly(o.size())
}

// evenly cuts both buffers into n equal blocks.
func (o *operation) evenly(n int) *operation {
	length := o.send.Count / max(n, 1)
	if n*length != o.send.Count {
		o.fail(errs.New(errs.Count, "send has %d elements, which do not make %d equal blocks", o.send.Count, n))
	}
	return o.equal(sendSide, n, length).equal(recvSide, n, length)
}

func barrier(o *operation) (err error) {
	o.request, err = api.Barrier(o.form(), o.comm)
	return err
}

func bcast(o *operation) (err error) {
	o.request, err = api.Bcast(o.form(), o.send.unchecked(), o.root, o.comm)
	return err
}

func gather(o *operation) (err error) {
	o.request, err = api.Gather(o.form(), o.send.unchecked(), new(o.blocks(recvSide)), o.root, o.comm)
	return err
}

func scatter(o *operation) (err error) {
	o.request, err = api.Scatter(o.form(), new(o.blocks(sendSide)), o.recv.unchecked(), o.root, o.comm)
	return err
}

func allgather(o *operation) (err error) {
	o.request, err = api.Allgather(o.form(), o.send.unchecked(), new(o.blocks(recvSide)), o.comm)
	return err
}

func alltoall(o *operation) (err error) {
	o.request, err = api.Alltoall(o.form(), new(o.blocks(sendSide)), new(o.blocks(recvSide)), o.comm)
	return err
}
