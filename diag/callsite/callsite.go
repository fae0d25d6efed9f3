package callsite

import (
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// mostNodes bounds the tree's memory at a few MiB. A program that recurses, or that puts arrays of
// varying size on its stack, can call from any number of depths.
const mostNodes = 1 << 16

// A node is one word to read, or a leaf with a site.
type node struct {
	at mem.Addr // 0 in a leaf

	// Most words have only ever had one value, so the first needs no map.
	value  uintptr
	next   *node
	others door.Map[uintptr, *node]

	site diag.Site
}

// Only the thread that holds the engine uses these.
var (
	roots door.Map[uint64, *node]
	nodes int
	sites = map[uint64]diag.Site{} // by the hash of the frames
)

// Current returns the site of the current call. It works behind either door. Equal sites share their
// bytes, so they compare in constant time.
func Current() (site diag.Site) {
	root := rootKey()
	n, _ := roots.Get(root)
	for n != nil && n.at != 0 {
		n = n.child(*mem.At[uintptr](n.at))
	}
	if n != nil {
		return n.site
	}
	door.Ordinary(func() { site = unwind(root) })
	return site
}

// rootKey stands for what decides where the first word lies: the entry point, the depth of its frame
// in the stack, and Python's thread.
func rootKey() uint64 {
	const addressBits = 48
	f := door.Current()
	entry := 2 * uint64(f.Function())
	if f.Large() {
		entry++
	}
	return uint64(mem.Of(f)) ^ entry<<addressBits ^ uint64(door.PythonThread())*0x9e3779b97f4a7c15
}

func (n *node) child(value uintptr) *node {
	if value == n.value {
		return n.next
	}
	child, _ := n.others.Get(value)
	return child
}

func unwind(root uint64) diag.Site {
	stack := door.Unwind()
	site, known := sites[stack.Hash]
	if !known {
		site = diag.Site(stack.Text())
		sites[stack.Hash] = site
	}
	if reads, complete := stack.Reads(); complete {
		remember(root, reads, site)
	}
	return site
}

func remember(root uint64, reads []door.StackRead, site diag.Site) {
	if nodes > mostNodes {
		roots, nodes = door.Map[uint64, *node]{}, 0
	}
	n, _ := roots.Get(root)
	if n == nil {
		n = newNode()
		roots.Set(root, n)
	}
	for _, read := range reads {
		if n.at != read.At { // The node is new, or a frame of varying size has moved the word.
			*n = node{at: read.At, value: read.Value, next: newNode()}
		} else if n.child(read.Value) == nil {
			n.others.Set(read.Value, newNode())
		}
		n = n.child(read.Value)
	}
	*n = node{site: site}
}

func newNode() *node {
	nodes++
	return new(node)
}
