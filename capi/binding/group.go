package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/group"
)

var relations = enum[group.Relation]{"result of a comparison", errs.Arg, []choice[group.Relation]{
	{abi.Ident, group.Identical},
	{abi.Congruent, group.Congruent},
	{abi.Similar, group.Similar},
	{abi.Unequal, group.Unequal},
}}

func mpiGroupSize(g *group.Group) int { return g.Size() }

func mpiGroupRank(g *group.Group) int { return g.Rank(process.Messages.Self().Proc) }

func mpiGroupCompare(a, b *group.Group) group.Relation { return a.Compare(b) }

func mpiGroupFree(g *group.Group) { g.Freed = markOf(&groups, g) }

func mpiGroupUnion(a, b *group.Group) *group.Group { return a.Union(b) }

func mpiGroupIntersection(a, b *group.Group) *group.Group { return a.Intersection(b) }

func mpiGroupDifference(a, b *group.Group) *group.Group { return a.Difference(b) }

func mpiGroupIncl(g *group.Group, ranks []int) (*group.Group, error) { return g.Include(ranks) }

func mpiGroupExcl(g *group.Group, ranks []int) (*group.Group, error) { return g.Exclude(ranks) }

func mpiGroupRangeIncl(g *group.Group, ranges [][3]int32) (*group.Group, error) {
	return g.IncludeRanges(triplets(ranges))
}

func mpiGroupRangeExcl(g *group.Group, ranges [][3]int32) (*group.Group, error) {
	return g.ExcludeRanges(triplets(ranges))
}

func triplets(ranges [][3]int32) []group.Triplet {
	all := make([]group.Triplet, len(ranges))
	for i, r := range ranges {
		all[i] = group.Triplet{First: int(r[0]), Last: int(r[1]), Stride: int(r[2])}
	}
	return all
}

func mpiGroupTranslateRanks(from *group.Group, ranks integers, to *group.Group, into integers) error {
	translated := ranks.values()
	for i, rank := range translated {
		if rank == abi.ProcNull {
			continue
		}
		if err := from.CheckRank(rank); err != nil {
			return err
		}
		if translated[i] = to.Rank(from.Proc(rank)); translated[i] == group.Undefined {
			translated[i] = abi.Undefined
		}
	}
	return into.fill(translated)
}
