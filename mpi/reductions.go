package mpi

import (
	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/errs"
	"gompi/internal/mem"
)

var (
	fnReduce, fnIreduce       = describe("Reduce", "MPI_Reduce"), describe("Ireduce", "MPI_Ireduce")
	fnAllreduce, fnIallreduce = describe("Allreduce", "MPI_Allreduce"), describe("Iallreduce", "MPI_Iallreduce")
	fnScan, fnIscan           = describe("Scan", "MPI_Scan"), describe("Iscan", "MPI_Iscan")
	fnExscan, fnIexscan       = describe("Exscan", "MPI_Exscan"), describe("Iexscan", "MPI_Iexscan")
	fnAllreduceValue          = describe("AllreduceValue", "MPI_Allreduce")

	fnReduceScatter   = describe("ReduceScatter", "MPI_Reduce_scatter_block")
	fnIreduceScatter  = describe("IreduceScatter", "MPI_Ireduce_scatter_block")
	fnReduceScatterv  = describe("ReduceScatter", "MPI_Reduce_scatter")
	fnIreduceScatterv = describe("IreduceScatter", "MPI_Ireduce_scatter")
)

// Reduce sets the root's recv[i] to the combination of every rank's send[i]. On the root the two may be
// the same slice, and other ranks may pass nil for recv.
func Reduce[T any, O Op[T]](c *Comm, send, recv []T, op O, root int) error {
	return by[T](between(c, fnReduce, send, recv), op).rooted(root).vectorsAtRoot().call(reduce)
}

// Ireduce starts a [Reduce].
func Ireduce[T any, O Op[T]](c *Comm, send, recv []T, op O, root int) Request {
	return by[T](between(c, fnIreduce, send, recv), op).rooted(root).vectorsAtRoot().start(reduce)
}

// Allreduce is [Reduce] with every rank as a root.
func Allreduce[T any, O Op[T]](c *Comm, send, recv []T, op O) error {
	return by[T](between(c, fnAllreduce, send, recv), op).vectors().call(allreduce)
}

// Iallreduce starts an [Allreduce].
func Iallreduce[T any, O Op[T]](c *Comm, send, recv []T, op O) Request {
	return by[T](between(c, fnIallreduce, send, recv), op).vectors().start(allreduce)
}

// AllreduceValue returns the combination of every rank's v.
func AllreduceValue[T any, O Op[T]](c *Comm, v T, op O) (result T, err error) {
	o := by[T](between[T](c, fnAllreduceValue, nil, nil), op)
	if values := stage[T](o, 2); values != nil {
		values[0] = v
		o.sending(sliceOf(values[:1])).receiving(sliceOf(values[1:]))
	}
	err = o.call(func(o *operation) error {
		err := allreduce(o)
		result = *mem.At[T](o.recv.Addr)
		return err
	})
	return result, err
}

// Scan is [Allreduce] that gives each rank the combination of the ranks up to and including itself.
func Scan[T any, O Op[T]](c *Comm, send, recv []T, op O) error {
	return by[T](between(c, fnScan, send, recv), op).vectors().call(scan)
}

// Iscan starts a [Scan].
func Iscan[T any, O Op[T]](c *Comm, send, recv []T, op O) Request {
	return by[T](between(c, fnIscan, send, recv), op).vectors().start(scan)
}

// Exscan is [Scan] without the rank's own elements. It leaves recv as it is on rank 0.
func Exscan[T any, O Op[T]](c *Comm, send, recv []T, op O) error {
	return by[T](between(c, fnExscan, send, recv), op).vectors().call(exscan)
}

// Iexscan starts an [Exscan].
func Iexscan[T any, O Op[T]](c *Comm, send, recv []T, op O) Request {
	return by[T](between(c, fnIexscan, send, recv), op).vectors().start(exscan)
}

// ReduceScatter combines every rank's send, and deals the result out to their recv. Rank i gets
// counts[i] elements, or an equal share if there are no counts.
func ReduceScatter[T any, O Op[T]](c *Comm, send, recv []T, op O, counts ...int) error {
	return by[T](between(c, either(counts, fnReduceScatter, fnReduceScatterv), send, recv), op).dealing(counts).call(reduceScatter)
}

// IreduceScatter starts a [ReduceScatter].
func IreduceScatter[T any, O Op[T]](c *Comm, send, recv []T, op O, counts ...int) Request {
	return by[T](between(c, either(counts, fnIreduceScatter, fnIreduceScatterv), send, recv), op).dealing(counts).start(reduceScatter)
}

// either chooses between the two functions of the standard that one with optional counts stands for.
func either(counts []int, equal, varying *call.Function) *call.Function {
	if len(counts) == 0 {
		return equal
	}
	return varying
}

// stage returns room for n values that stays in place until the operation is over, or nil if that has
// failed. It spares a call that takes and returns values from allocating.
func stage[T any](o *operation, n int) []T {
	if o.err != nil {
		return nil
	}
	size := n * mem.SizeOf[T]()
	if o.staged, o.stagedSize = scratch.Alloc(size), size; o.staged == 0 {
		o.fail(errs.New(errs.NoMem, "there is no memory for %d bytes", size))
		return nil
	}
	return mem.Slice[T](o.staged, n)
}

func (o *operation) vectors() *operation { return o.needs(recvSide, o.send.Count).sameOrApart() }

func (o *operation) vectorsAtRoot() *operation {
	if o.atRoot() {
		return o.vectors()
	}
	o.recv.Addr, o.recv.Count = 0, o.send.Count
	return o
}

func (o *operation) dealing(counts []int) *operation {
	if len(counts) == 0 {
		counts = nil
	}
	return o.apart().among(sendSide, counts)
}

func reduce(o *operation) (err error) {
	o.request, err = api.Reduce(o.form(), o.send.Addr, o.recv.unchecked(), o.op, o.root, o.comm)
	return err
}

func allreduce(o *operation) (err error) {
	o.request, err = api.Allreduce(o.form(), o.send.Addr, o.recv.unchecked(), o.op, o.comm)
	return err
}

func scan(o *operation) (err error) {
	o.request, err = api.Scan(o.form(), o.send.Addr, o.recv.unchecked(), o.op, o.comm)
	return err
}

func exscan(o *operation) (err error) {
	o.request, err = api.Exscan(o.form(), o.send.Addr, o.recv.unchecked(), o.op, o.comm)
	return err
}

func reduceScatter(o *operation) (err error) {
	if o.send.varying {
		o.request, err = api.ReduceScatter(o.form(), o.send.Addr, o.recv.Addr, o.blocks(sendSide).Counts, o.recv.Type, o.op, o.comm)
	} else {
		o.request, err = api.ReduceScatterBlock(o.form(), o.send.Addr, o.recv.unchecked(), o.op, o.comm)
	}
	return err
}
