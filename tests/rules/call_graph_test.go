//go:build amd64

package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// The ways out of the direct door, whose other branch is for the ordinary one.
	exits = regexp.MustCompile(`^gompi/internal/door\.(Ordinary|Block|callHost)$`)

	// The parts of the runtime that need no goroutine. The barriers run only during a collection,
	// morestack only if the stack overflows, and the panics only after a bug of ours.
	harmless = regexp.MustCompile(`^runtime\.(` +
		`memmove|memclr(NoHeap|Has)Pointers|typedmemmove|typedmemclr|typedslicecopy|memequal\w*|cmpstring|[ei]faceeq|` +
		`nanotime1?|gcWriteBarrier\d|wbMove|wbZero|morestack\w*|` +
		`panic(Bounds|divide|shift|wrap|dottype[EI]|unsafeslice\w*|rangestate)` +
		`)(\.abi0)?$`)

	// All the rest of the runtime, and the packages whose first call says more than their calls of it would.
	harmful = regexp.MustCompile(`^(runtime|internal/runtime/\w+|fmt)\.`)
)

// A graph has the functions that can run behind the direct door, and the calls between them.
type graph struct {
	*program
	nodes  map[string]*node
	order  []*node // the nearest to a root first
	roots  []*node
	faults []string
	told   map[string]bool
}

type node struct {
	name string
	function
	caller *node // on the shortest chain from a root
	edges  []edge
}

type edge struct {
	call
	to *node
}

// walk builds the graph breadth first, so that it reports the shortest chain to each fault.
func walk(p *program, roots *regexp.Regexp) *graph {
	g := &graph{program: p, nodes: map[string]*node{}, told: map[string]bool{}}
	reach := func(name string, caller *node) *node {
		if g.nodes[name] == nil {
			g.nodes[name] = &node{name: name, function: p.disassemble(name), caller: caller}
			g.order = append(g.order, g.nodes[name])
		}
		return g.nodes[name]
	}
	for _, name := range p.matching(roots) {
		g.roots = append(g.roots, reach(name, nil))
	}
	for i := 0; i < len(g.order); i++ { //nolint:intrange // the list grows meanwhile
		from := g.order[i]
		for _, c := range from.calls {
			for _, target := range g.targets(from, c) {
				switch {
				case exits.MatchString(target) || harmless.MatchString(target):
				case harmful.MatchString(target) || p.symbols[target] == nil:
					g.fault(from, c, "calls %s; move that into door.Ordinary", target)
				default:
					from.edges = append(from.edges, edge{c, reach(target, from)})
				}
			}
		}
	}
	return g
}

// targets returns, for an indirect call, the functions that its line's annotation names: those
// behind an interface's method, or else those that match a regular expression.
func (g *graph) targets(from *node, c call) (names []string) {
	if c.target != "" {
		return []string{c.target}
	}
	_, text := g.source(c)
	_, annotation, annotated := strings.Cut(text, "//door:calls ")
	annotation = strings.TrimSpace(annotation)
	if dot := strings.LastIndexByte(annotation, '.'); dot > 0 {
		for _, method := range g.methods[annotation[:dot]] {
			if strings.HasSuffix(method, annotation[dot:]) {
				names = append(names, method)
			}
		}
		if names != nil {
			slices.Sort(names)
			return names
		}
	}
	pattern, err := regexp.Compile(annotation)
	if !annotated || err != nil {
		g.fault(from, c, "makes an indirect call; end the line with //door:calls and package.Interface.Method, or a regular expression for its targets")
		return nil
	}
	if names = g.matching(pattern); names == nil {
		g.fault(from, c, "names %s, which no function in the library matches; correct its //door:calls", pattern)
	}
	return names
}

func (g *graph) fault(in *node, c call, format string, args ...any) {
	place, _ := g.source(c)
	message := place + " " + fmt.Sprintf(format, args...)
	if g.told[message] {
		return
	}
	g.told[message] = true
	message += "\n\t  in " + in.name
	for n := in.caller; n != nil; n = n.caller {
		message += "\n\tfrom " + n.name
	}
	g.faults = append(g.faults, message)
}
