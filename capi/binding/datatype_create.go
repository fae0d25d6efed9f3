package binding

import (
	"gompi/capi/abi"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/internal/door"
	"gompi/internal/mem"
)

var orders = enum[datatype.Order]{"order", errs.Arg, []choice[datatype.Order]{
	{abi.OrderC, datatype.OrderC}, {abi.OrderFortran, datatype.OrderFortran},
}}

var distributions = enum[datatype.Distribution]{"distribution", errs.Arg, []choice[datatype.Distribution]{
	{abi.DistributeNone, datatype.DistributeNone},
	{abi.DistributeBlock, datatype.DistributeBlock},
	{abi.DistributeCyclic, datatype.DistributeCyclic},
}}

// arguments is room for a constructor's arrays in the form that core takes.
var arguments constructorArrays

type constructorArrays struct {
	numbers [3][]int
	members []*datatype.Type
	axes    []datatype.Axis
}

// resized returns n entries of room, which grows if it must.
func resized[T any](room *[]T, n int) []T {
	if n > len(*room) {
		*room = door.Make[T](n + n/4)
	}
	return (*room)[:n]
}

// widened returns the values of a constructor's i-th array, for the time of the call.
func widened(i int, a integers) []int {
	if a.width == wide {
		return mem.Slice[int](a.addr, a.n)
	}
	return a.widen(resized(&arguments.numbers[i], a.n))
}

// made finishes the result of a constructor.
func (form largeCounts) made(t *datatype.Type, err error) (*datatype.Type, error) {
	if err != nil {
		return nil, err
	}
	if t.AllowRecycling(); form {
		t.MarkLarge()
	}
	return t, nil
}

func mpiTypeContiguous(form largeCounts, count int, old *datatype.Type) (*datatype.Type, error) {
	return form.made(datatype.Contiguous(count, old))
}

func mpiTypeVector(form largeCounts, count, length, stride int, old *datatype.Type) (*datatype.Type, error) {
	return form.made(datatype.Vector(count, length, stride, old))
}

func mpiTypeCreateHvector(form largeCounts, count, length, stride int, old *datatype.Type) (*datatype.Type, error) {
	return form.made(datatype.Hvector(count, length, stride, old))
}

func mpiTypeIndexed(form largeCounts, lengths, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	return form.made(datatype.Indexed(widened(0, lengths), widened(1, displacements), old))
}

func mpiTypeCreateHindexed(form largeCounts, lengths, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	return form.made(datatype.Hindexed(widened(0, lengths), widened(1, displacements), old))
}

func mpiTypeCreateIndexedBlock(form largeCounts, length int, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	return form.made(datatype.IndexedBlock(length, widened(0, displacements), old))
}

func mpiTypeCreateHindexedBlock(form largeCounts, length int, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	return form.made(datatype.HindexedBlock(length, widened(0, displacements), old))
}

func mpiTypeCreateStruct(form largeCounts, lengths, displacements integers, handles handleArray) (_ *datatype.Type, err error) {
	members := resized(&arguments.members, handles.len())
	for i := range members {
		handle := handles.at(i).get()
		if members[i] = datatypes.findFast(handle); members[i] != nil {
			continue
		}
		if members[i], err = datatypes.arg(handle); err != nil {
			door.Ordinary(func() { err = errs.New(errs.Type, "array_of_types[%d]: %s", i, err.Error()) })
			return nil, err
		}
	}
	return form.made(datatype.Struct(widened(0, lengths), widened(1, displacements), members))
}

func mpiTypeCreateResized(form largeCounts, old *datatype.Type, lb, extent int) (*datatype.Type, error) {
	return form.made(datatype.Resized(old, lb, extent))
}

func mpiTypeCreateSubarray(form largeCounts, sizes, subsizes, starts integers, order datatype.Order,
	old *datatype.Type,
) (*datatype.Type, error) {
	return form.made(datatype.Subarray(widened(0, sizes), widened(1, subsizes), widened(2, starts), order, old))
}

func mpiTypeCreateDarray(form largeCounts, size, rank int, sizes, methods, blocks, processes integers,
	order datatype.Order, old *datatype.Type,
) (*datatype.Type, error) {
	axes := resized(&arguments.axes, sizes.len())
	for d := range axes {
		distribution, err := distributions.arg(methods.at(d).get())
		if err != nil {
			return nil, err
		}
		axes[d] = datatype.Axis{
			Size:         sizes.at(d).get(),
			Distribution: distribution,
			Block:        substitute(blocks.at(d).get(), abi.DistributeDfltDarg, datatype.DefaultBlock),
			Processes:    processes.at(d).get(),
		}
	}
	return form.made(datatype.Darray(size, rank, axes, order, old))
}

// substitute translates the one special value of an integer between the ABI and core.
func substitute(value, special, replacement int) int {
	if value == special {
		return replacement
	}
	return value
}
