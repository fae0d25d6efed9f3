package tree

// A Site says where a rank runs, from the coarsest division of the machines to the finest. Two ranks
// are in the same part of a division if their sites agree up to and including it.
type Site [Divisions]int

// The divisions, which index a Site.
const (
	Host = iota
	Socket
	Node // a NUMA node
	Cache
	Divisions
)

// Divide splits ranks into the parts of one division. The ranks of each part keep their order, and
// the parts are in the order of their first ranks.
func Divide(ranks []int, division int, siteOf func(rank int) Site) (parts [][]int) {
	index := map[int]int{}
	for _, rank := range ranks {
		key := siteOf(rank)[division]
		if _, seen := index[key]; !seen {
			index[key] = len(parts)
			parts = append(parts, nil)
		}
		parts[index[key]] = append(parts[index[key]], rank)
	}
	return parts
}
