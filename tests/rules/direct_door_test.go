//go:build amd64

package rules

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gompi/tests/harness"
)

var (
	// What the direct door calls.
	roots = regexp.MustCompile(`^gompi/capi/binding\.(hotStub\w+|observedStub|reportDirect|` + childStubs() + `)$`)

	// The ways out of the direct door, whose other branch is for the ordinary one.
	exits = regexp.MustCompile(`^gompi/internal/door\.(Ordinary|Block|callHost)$`)

	// The parts of the runtime that need no goroutine. The barriers run only during a collection,
	// morestack only if the stack overflows, and the panics only after a bug of ours.
	harmless = regexp.MustCompile(`^runtime\.(` +
		`memmove|memclr(NoHeap|Has)Pointers|typedmemmove|typedmemclr|typedslicecopy|memequal\w*|cmpstring|[ei]faceeq|` +
		`nanotime1?|gcWriteBarrier\d|wbMove|wbZero|morestack\w*|` +
		`panic(Bounds|divide|shift|wrap|dottype[EI]|unsafeslice\w*|rangestate)` +
		`)(\.abi0)?$`)
)

// childStubs returns a pattern for the stubs that a forked child runs, which keep the same rules.
func childStubs() string {
	source, err := os.ReadFile("../../capi/binding/fork.go")
	if err != nil {
		panic(err)
	}
	return strings.Join(regexp.MustCompile(`stub[A-Z]\w+`).FindAllString(string(source), -1), "|")
}

// Code behind the door counts on 32 KiB of stack in all.
const largestFrame = 8 << 10

func TestDirectDoorReachesOnlyHarmlessCode(t *testing.T) {
	for _, fault := range walk(disassemble(t)) {
		t.Error(fault)
	}
}

func TestAnAllocationBehindTheDirectDoorIsFound(t *testing.T) {
	original := filepath.Join(harness.Root, "capi/binding/enter.go")
	source, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	const opening = "(outcome door.Outcome) {\n"
	changed := strings.Replace(string(source), opening, opening+"leak = new([64]int)\nunnamed()\n", 1) +
		"var leak *[64]int\nvar unnamed func()\n"
	dir := t.TempDir()
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{original: dir + "/enter.go"}})
	for name, content := range map[string][]byte{"enter.go": []byte(changed), "overlay.json": overlay} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	faults := strings.Join(walk(disassemble(t, "-overlay="+dir+"/overlay.json")), "\n")
	for _, want := range []string{`enter\.go:\d+ calls runtime\.(newobject|malloc)`, `enter\.go:\d+ makes an indirect call`} {
		if !regexp.MustCompile(want).MatchString(faults) {
			t.Errorf("no fault matches %q in:\n%s", want, faults)
		}
	}
}

// A walker goes through the call graph breadth first, so that it reports the shortest chains.
type walker struct {
	*program
	caller map[string]string
	queue  []string
	faults []string
	told   map[string]bool
}

func walk(p *program) []string {
	w := &walker{program: p, caller: map[string]string{}, queue: p.matching(roots), told: map[string]bool{}}
	if len(w.queue) < 2 {
		return []string{"the library has no hot stubs"}
	}
	for _, root := range w.queue {
		w.caller[root] = ""
	}
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		name := w.queue[0]
		if frame := p.functions[name].frame; frame > largestFrame {
			w.fault(name, "%s takes %d bytes of stack; the most is %d", name, frame, largestFrame)
		}
		for _, c := range p.functions[name].calls {
			for _, target := range w.targets(name, c) {
				w.follow(name, c, target)
			}
		}
	}
	return w.faults
}

func (w *walker) follow(from string, c call, target string) {
	if _, seen := w.caller[target]; seen || exits.MatchString(target) || harmless.MatchString(target) {
		return
	}
	if w.functions[target] == nil || strings.HasPrefix(target, "internal/runtime/maps.") || strings.HasPrefix(target, "fmt.") {
		place, _ := w.source(c)
		w.fault(from, "%s calls %s; move that into door.Ordinary", place, target)
		return
	}
	w.caller[target] = from
	w.queue = append(w.queue, target)
}

// targets returns, for an indirect call, the functions that its line's annotation names: those
// behind an interface's method, or else those that match a regular expression.
func (w *walker) targets(from string, c call) (names []string) {
	if c.target != "" {
		return []string{c.target}
	}
	place, text := w.source(c)
	_, annotation, annotated := strings.Cut(text, "//door:calls ")
	annotation = strings.TrimSpace(annotation)
	if dot := strings.LastIndexByte(annotation, '.'); dot > 0 && w.implementers[annotation[:dot]] != nil {
		for _, receiver := range w.implementers[annotation[:dot]] {
			names = append(names, receiver+annotation[dot:])
		}
		return names
	}
	pattern, err := regexp.Compile(annotation)
	if !annotated || err != nil {
		w.fault(from, "%s makes an indirect call; end the line with //door:calls and package.Interface.Method, or a regular expression for its targets", place)
		return nil
	}
	if names = w.matching(pattern); names == nil {
		w.fault(from, "%s: no function in the library matches %s", place, pattern)
	}
	return names
}

func (p *program) matching(pattern *regexp.Regexp) (names []string) {
	for name := range p.functions {
		if pattern.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (w *walker) fault(in, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if w.told[message] {
		return
	}
	w.told[message] = true
	message += "\n\t  in " + in
	for name := w.caller[in]; name != ""; name = w.caller[name] {
		message += "\n\tfrom " + name
	}
	w.faults = append(w.faults, message)
}
