package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
)

var combiners = enum[datatype.Combiner]{"combiner", errs.Arg, []choice[datatype.Combiner]{
	{abi.CombinerNamed, datatype.CombinerNamed},
	{abi.CombinerDup, datatype.CombinerDup},
	{abi.CombinerContiguous, datatype.CombinerContiguous},
	{abi.CombinerVector, datatype.CombinerVector},
	{abi.CombinerHvector, datatype.CombinerHvector},
	{abi.CombinerIndexed, datatype.CombinerIndexed},
	{abi.CombinerHindexed, datatype.CombinerHindexed},
	{abi.CombinerIndexedBlock, datatype.CombinerIndexedBlock},
	{abi.CombinerHindexedBlock, datatype.CombinerHindexedBlock},
	{abi.CombinerStruct, datatype.CombinerStruct},
	{abi.CombinerSubarray, datatype.CombinerSubarray},
	{abi.CombinerDarray, datatype.CombinerDarray},
	{abi.CombinerF90Real, datatype.CombinerF90Real},
	{abi.CombinerF90Complex, datatype.CombinerF90Complex},
	{abi.CombinerF90Integer, datatype.CombinerF90Integer},
	{abi.CombinerResized, datatype.CombinerResized},
}}

// decode deals a constructor's numbers out to the arrays of MPI_Type_get_contents.
func decode(recipe datatype.Recipe) (ints, addresses, counts []int) {
	for _, argument := range recipe.Arguments {
		switch role := argument.Role; {
		case recipe.Large && (role == datatype.RoleCount || role == datatype.RoleAddress):
			counts = append(counts, argument.Values...)
		case role == datatype.RoleAddress:
			addresses = append(addresses, argument.Values...)
		default:
			for _, value := range argument.Values {
				ints = append(ints, asPassed(role, value))
			}
		}
	}
	return ints, addresses, counts
}

func asPassed(role datatype.Role, value int) int {
	switch role {
	case datatype.RoleOrder:
		return orders.constant(datatype.Order(value))
	case datatype.RoleDistribution:
		return distributions.constant(datatype.Distribution(value))
	case datatype.RoleBlockSize:
		return substitute(value, datatype.DefaultBlock, abi.DistributeDfltDarg)
	case datatype.RoleOptional:
		return substitute(value, datatype.Unspecified, abi.Undefined)
	default:
		return value
	}
}

func refuseLarge(t *datatype.Type) error {
	if t.Recipe().Large {
		return errs.New(errs.Type, "%s was made by a large-count constructor; call this function's _c form", t.Label())
	}
	return nil
}

func mpiTypeGetEnvelopeC(t *datatype.Type) (ints, addresses, counts, types int, _ datatype.Combiner) {
	recipe := t.Recipe()
	i, a, c := decode(recipe)
	return len(i), len(a), len(c), len(recipe.Types), recipe.Combiner
}

func mpiTypeGetEnvelope(t *datatype.Type) (ints, addresses, types int, combiner datatype.Combiner, _ error) {
	ints, addresses, _, types, combiner = mpiTypeGetEnvelopeC(t)
	return ints, addresses, types, combiner, refuseLarge(t)
}

func mpiTypeGetContentsC(t *datatype.Type, ints, addresses, counts integers, handles handleArray) error {
	recipe := t.Recipe()
	i, a, c := decode(recipe)
	switch {
	case recipe.Combiner == datatype.CombinerNamed:
		return errs.New(errs.Type, "%s is a named datatype, which has no contents", t.Label())
	case ints.len() < len(i) || addresses.len() < len(a) || counts.len() < len(c) || handles.len() < len(recipe.Types):
		return errs.New(errs.Arg, "the arrays need room for %d integers, %d addresses, %d large counts and %d datatypes",
			len(i), len(a), len(c), len(recipe.Types))
	}
	for n, part := range recipe.Types {
		if err := datatypes.out(word(handles.at(n)), api.ExportType(part)); err != nil {
			return err
		}
	}
	return api.FirstError(ints.fill(i), api.FirstError(addresses.fill(a), counts.fill(c)))
}

func mpiTypeGetContents(t *datatype.Type, ints, addresses integers, handles handleArray) error {
	if err := refuseLarge(t); err != nil {
		return err
	}
	return mpiTypeGetContentsC(t, ints, addresses, integers{}, handles)
}
