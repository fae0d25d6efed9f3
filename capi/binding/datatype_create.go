package binding

import (
	"gompi/capi/abi"
	"gompi/core/datatype"
	"gompi/core/errs"
)

var orders = enum[datatype.Order]{"order", errs.Arg, []choice[datatype.Order]{
	{abi.OrderC, datatype.OrderC}, {abi.OrderFortran, datatype.OrderFortran},
}}

var distributions = enum[datatype.Distribution]{"distribution", errs.Arg, []choice[datatype.Distribution]{
	{abi.DistributeNone, datatype.DistributeNone},
	{abi.DistributeBlock, datatype.DistributeBlock},
	{abi.DistributeCyclic, datatype.DistributeCyclic},
}}

func mpiTypeContiguous(form largeCounts, count int, old *datatype.Type) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerContiguous, form, old, [3]int{count}}}
	return call.make(func(*made) (*datatype.Type, error) { return datatype.Contiguous(count, old) })
}

func mpiTypeVector(form largeCounts, count, length, stride int, old *datatype.Type) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerVector, form, old, [3]int{count, length, stride}}}
	return call.make(func(*made) (*datatype.Type, error) { return datatype.Vector(count, length, stride, old) })
}

func mpiTypeCreateHvector(form largeCounts, count, length, stride int, old *datatype.Type) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerHvector, form, old, [3]int{count, length, stride}}}
	return call.make(func(*made) (*datatype.Type, error) { return datatype.Hvector(count, length, stride, old) })
}

func mpiTypeIndexed(form largeCounts, lengths, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerIndexed, form, old, [3]int{}}, arrays: [4]integers{displacements, lengths}}
	return call.make(func(m *made) (*datatype.Type, error) { return datatype.Indexed(m.arrays[1], m.arrays[0], old) })
}

func mpiTypeCreateHindexed(form largeCounts, lengths, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerHindexed, form, old, [3]int{}}, arrays: [4]integers{displacements, lengths}}
	return call.make(func(m *made) (*datatype.Type, error) { return datatype.Hindexed(m.arrays[1], m.arrays[0], old) })
}

func mpiTypeCreateIndexedBlock(form largeCounts, length int, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerIndexedBlock, form, old, [3]int{length}}, arrays: [4]integers{displacements}}
	return call.make(func(m *made) (*datatype.Type, error) { return datatype.IndexedBlock(length, m.arrays[0], old) })
}

func mpiTypeCreateHindexedBlock(form largeCounts, length int, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerHindexedBlock, form, old, [3]int{length}}, arrays: [4]integers{displacements}}
	return call.make(func(m *made) (*datatype.Type, error) { return datatype.HindexedBlock(length, m.arrays[0], old) })
}

func mpiTypeCreateStruct(form largeCounts, lengths, displacements integers, handles handleArray) (*datatype.Type, error) {
	call := constructorCall{scalars{datatype.CombinerStruct, form, nil, [3]int{}}, [4]integers{displacements, lengths}, handles}
	return call.make(func(m *made) (_ *datatype.Type, err error) {
		m.members = make([]*datatype.Type, handles.len())
		for i := range m.members {
			handle := handles.at(i).get()
			if m.members[i] = datatypes.glance(handle); m.members[i] != nil {
				continue
			}
			if m.members[i], err = datatypes.arg(handle); err != nil {
				return nil, errs.New(errs.Type, "array_of_types[%d]: %s", i, err.Error())
			}
		}
		return datatype.Struct(m.arrays[1], m.arrays[0], m.members)
	})
}

func mpiTypeCreateResized(form largeCounts, old *datatype.Type, lb, extent int) (*datatype.Type, error) {
	call := constructorCall{scalars: scalars{datatype.CombinerResized, form, old, [3]int{lb, extent}}}
	return call.make(func(*made) (*datatype.Type, error) { return datatype.Resized(old, lb, extent) })
}

func mpiTypeCreateSubarray(form largeCounts, sizes, subsizes, starts integers, order datatype.Order,
	old *datatype.Type,
) (*datatype.Type, error) {
	call := constructorCall{
		scalars: scalars{datatype.CombinerSubarray, form, old, [3]int{int(order)}},
		arrays:  [4]integers{sizes, subsizes, starts},
	}
	return call.make(func(m *made) (*datatype.Type, error) {
		return datatype.Subarray(m.arrays[0], m.arrays[1], m.arrays[2], order, old)
	})
}

func mpiTypeCreateDarray(form largeCounts, size, rank int, sizes, methods, blocks, processes integers,
	order datatype.Order, old *datatype.Type,
) (*datatype.Type, error) {
	call := constructorCall{
		scalars: scalars{datatype.CombinerDarray, form, old, [3]int{size, rank, int(order)}},
		arrays:  [4]integers{sizes, methods, blocks, processes},
	}
	return call.make(func(*made) (*datatype.Type, error) {
		axes := make([]datatype.Axis, sizes.len())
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
		return datatype.Darray(size, rank, axes, order, old)
	})
}

// substitute translates the one special value of an integer between the ABI and core.
func substitute(value, special, replacement int) int {
	if value == special {
		return replacement
	}
	return value
}
