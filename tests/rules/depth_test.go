//go:build amd64

package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The direct door needs 40 KiB of stack (capi/c/direct.h), of which 8 are left for C and the runtime.
const stackForGo = 32 << 10

// A component is a largest set of functions that can all reach each other, or else one function.
type component []*node

// components applies Tarjan's algorithm to the edges that count. Callees come before their callers.
func (g *graph) components(counts func(edge) bool) (all []component) {
	const finished = 1 << 30
	var stack []*node
	place := map[*node]int{} // on the stack, from 1
	var visit func(n *node) (lowest int)
	visit = func(n *node) (lowest int) {
		if place[n] != 0 {
			return place[n]
		}
		stack = append(stack, n)
		place[n], lowest = len(stack), len(stack)
		for _, e := range n.edges {
			if counts(e) {
				lowest = min(lowest, visit(e.to))
			}
		}
		if lowest == place[n] {
			all = append(all, slices.Clone(stack[lowest-1:]))
			for _, member := range stack[lowest-1:] {
				place[member] = finished
			}
			stack = stack[:lowest-1]
		}
		return lowest
	}
	for _, n := range g.order {
		visit(n)
	}
	return all
}

var recursion = regexp.MustCompile(`//door:recurses (\d+)`)

// bound returns how often a call can be on the stack at once, if its line says so, and otherwise 0.
func (g *graph) bound(e edge) int {
	_, text := g.source(e.call)
	if parts := recursion.FindStringSubmatch(text); parts != nil {
		times, _ := strconv.Atoi(parts[1])
		return times
	}
	return 0
}

// checkRecursion returns how often each function can come back to itself by direct calls. A cycle
// with an indirect call in it is not taken for recursion, since most of those can never happen.
func (g *graph) checkRecursion() (repeats map[*node]int) {
	repeats = map[*node]int{}
	bounded := map[edge]bool{}
	for _, c := range g.components(func(e edge) bool { return e.target != "" }) {
		times := 0
		for _, e := range c.innerEdges {
			times, bounded[e] = max(times, g.bound(e)), g.bound(e) > 0
		}
		for _, n := range c {
			repeats[n] = times
		}
	}
	for _, c := range g.components(func(e edge) bool { return e.target != "" && !bounded[e] }) {
		var cycle strings.Builder
		for from, e := range c.innerEdges {
			if place, _ := g.source(e.call); !bounded[e] {
				fmt.Fprintf(&cycle, "\n\t%s: %s calls %s", place, from.name, e.target)
			}
		}
		if cycle.Len() > 0 {
			g.faults = append(g.faults, "these calls recurse; use a loop or door.Ordinary, or end one line of the cycle with "+
				"//door:recurses N, if that call is on the stack at most N times at once:"+cycle.String())
		}
	}
	return repeats
}

// innerEdges yields the direct calls from one member to another.
func (c component) innerEdges(yield func(*node, edge) bool) {
	for _, n := range c {
		for _, e := range n.edges {
			if e.target != "" && slices.Contains(c, e.to) && !yield(n, e) {
				return
			}
		}
	}
}

// A chain is the deepest way down from a component, all of whose frames count.
type chain struct {
	component
	own, total int // bytes
	next       *chain
}

// checkDepth finds the roots whose chains of calls may overflow the stack, and returns the deepest chain.
func (g *graph) checkDepth() *chain {
	repeats := g.checkRecursion()
	from := map[*node]*chain{}
	for _, c := range g.components(func(edge) bool { return true }) {
		here := &chain{component: c}
		for _, n := range c {
			here.own += n.frame * (1 + repeats[n])
			for _, e := range n.edges {
				if below := from[e.to]; below != nil && below.total > here.total {
					here.next, here.total = below, below.total
				}
			}
		}
		here.total += here.own
		for _, n := range c {
			from[n] = here
		}
	}
	roots := slices.SortedStableFunc(slices.Values(g.roots), func(a, b *node) int { return cmp.Compare(from[b].total, from[a].total) })
	const mostReported = 3 // most roots share their deepest callees
	for _, root := range roots[:min(len(roots), mostReported)] {
		if from[root].total > stackForGo {
			g.faults = append(g.faults, fmt.Sprintf("%s may take %d bytes of stack, and the most is %d; move a large variable "+
				"into a struct that outlives the call, or a rare branch into door.Ordinary:%v", root.name, from[root].total, stackForGo, from[root]))
		}
	}
	return from[roots[0]]
}

func (c *chain) String() string {
	var text strings.Builder
	for ; c != nil; c = c.next {
		if len(c.component) == 1 {
			fmt.Fprintf(&text, "\n\t%6d %s", c.own, c.component[0].name)
			continue
		}
		fmt.Fprintf(&text, "\n\t%6d %d functions that can reach each other, of which the largest are:", c.own, len(c.component))
		slices.SortStableFunc(c.component, func(a, b *node) int { return cmp.Compare(b.frame, a.frame) })
		for _, n := range c.component[:min(len(c.component), 5)] {
			fmt.Fprintf(&text, "\n\t%13d %s", n.frame, n.name)
		}
	}
	return text.String()
}
