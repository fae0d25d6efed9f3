package fault

import (
	"slices"
)

// A ballot is what one member gives to an agreement, or the combination of several.
type ballot struct {
	flags [2]uint64 // for each side, the bitwise AND of its members' flags
	// These are sorted ranks of both sides together: those that any voter knows to have failed, and those
	// whose failure every voter has acknowledged.
	failed, acknowledged []uint64
}

func (b *ballot) merge(other *ballot) {
	b.flags[0] &= other.flags[0]
	b.flags[1] &= other.flags[1]
	b.addFailed(other.failed...)
	b.acknowledged = slices.DeleteFunc(b.acknowledged, func(rank uint64) bool {
		_, found := slices.BinarySearch(other.acknowledged, rank)
		return !found
	})
}

func (b *ballot) addFailed(ranks ...uint64) {
	b.failed = append(b.failed, ranks...)
	slices.Sort(b.failed)
	b.failed = slices.Compact(b.failed)
}

func (b *ballot) encode() []uint64 {
	return slices.Concat(b.flags[:], []uint64{uint64(len(b.failed))}, b.failed, b.acknowledged)
}

func decodeBallot(words []uint64) *ballot {
	failed, lists := words[2], words[3:]
	return &ballot{[2]uint64(words), slices.Clone(lists[:failed]), slices.Clone(lists[failed:])}
}
