package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gompi/internal/gen/table"
)

// stubs writes, for each binding, the function that checks and converts its arguments.
func (g *generator) stubs() error {
	file := g.create(bindingDir + "/stubs_gen.go")
	file.line("package binding\n\nimport \"gompi/core/api\"\n")
	g.dispatch(file)
	for _, f := range g.bound() {
		s := stub{text: file, Function: f, source: g.source}
		err := s.write()
		if err == nil && f.Hot {
			err = s.writeHot()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", g.source.binding(f).callee, err)
		}
	}
	return nil
}

// stubName tells the call-graph test where the direct door leads.
func stubName(f *table.Function) string {
	if f.Hot {
		return "hotStub" + camel(f.Name)
	}
	return fullStubName(f)
}

func fullStubName(f *table.Function) string { return "stub" + camel(f.Name) }

// dispatch writes the tables that a function's number indexes.
func (g *generator) dispatch(file *text) {
	file.line("var functions = [...]function{")
	for _, f := range g.bound() {
		file.line("{%q, %t},", f.Name, f.Quiet)
	}
	file.line("}\n\n// An initializer would refer to itself, by way of the stub that opens the direct door.")
	file.line("func init() {\nstubs = []func(*frame) error{")
	for _, f := range g.bound() {
		file.line("%s,", stubName(f))
	}
	file.line("}\n}")
}

type stub struct {
	*text
	*table.Function
	source *source
	scope  string // the variable that holds the object whose error handler applies
}

func (s *stub) write() error {
	s.line("\nfunc %s(f *frame) (err error) {", fullStubName(s.Function))
	if !s.Anytime {
		s.line("if process.Phase != api.Running {\nreturn process.NotRunning()\n}")
	}
	for _, p := range s.inOrder() {
		s.convert(p)
	}
	if err := s.call(); err != nil {
		return err
	}
	s.line("}")
	return nil
}

// inOrder returns the arguments with the scope first, because the others' errors are raised on it.
func (s *stub) inOrder() []*table.Param {
	return slices.SortedStableFunc(slices.Values(s.Arguments), func(a, b *table.Param) int { return s.turn(a) - s.turn(b) })
}

func (s *stub) turn(p *table.Param) int {
	switch {
	case s.isScope(p):
		return 0
	case s.isLength(p):
		return 1
	}
	return 2
}

func (s *stub) isScope(p *table.Param) bool {
	return hasHandler(p) || p.Kind.Fallback && isOneInput(p) && !slices.ContainsFunc(s.Params, hasHandler)
}

func hasHandler(p *table.Param) bool { return p.Kind.Scope && isOneInput(p) }

func isOneInput(p *table.Param) bool { return !p.Array && (p.Mode == table.In || p.Mode == table.Free) }

// isLength reports whether p only tells how long an array is. The array then carries it.
func (s *stub) isLength(p *table.Param) bool {
	return slices.ContainsFunc(s.Params, func(array *table.Param) bool { return array.Length == p })
}

func variable(p *table.Param) string { return "a" + strconv.Itoa(p.Index) }
func word(p *table.Param) string     { return fmt.Sprintf("f.Args[%d]", p.Index) }

// raised returns the expression for an error as the stub returns it.
func (s *stub) raised(err string) string {
	if s.scope == "" {
		return err
	}
	return fmt.Sprintf("api.Raise(%s, %s)", s.scope, err)
}

func (s *stub) check() { s.line("if err != nil {\nreturn %s\n}", s.raised("err")) }

func (s *stub) checkPointer(p *table.Param) {
	condition := word(p) + " == 0"
	pointer := p.Mode != table.In || strings.HasSuffix(p.Kind.C, "*")
	switch {
	case p.Kind.Nullable && p.Mode != table.Out:
		return
	case p.Length != nil:
		condition += " && " + variable(p.Length) + " > 0"
	case p.Array || !pointer:
		return
	}
	if p.Mode == table.Out && s.takesNullOut() {
		s.line("var missing nullOut\nif %s {\nmissing = api.NullPointer(%q)\n}", condition, p.Name)
		return
	}
	s.line("if %s {\nreturn %s\n}", condition, s.raised(fmt.Sprintf("api.NullPointer(%q)", p.Name)))
}

// takesNullOut reports whether the binding runs even if the pointer for its one result is null.
func (s *stub) takesNullOut() bool {
	return slices.Contains(s.source.binding(s.Function).params, "nullOut")
}

// checkLength refuses an array that a 64-bit count makes longer than any copy of it could be.
func (s *stub) checkLength(p *table.Param) {
	if p.Length != nil && len(s.Forms()) > 1 {
		n := variable(p.Length)
		s.line("if %s > longestArray {\nreturn %s\n}", n, s.raised(fmt.Sprintf("tooLong(%q, %s)", p.Name, n)))
	}
}

func (s *stub) convert(p *table.Param) {
	s.checkPointer(p)
	s.checkLength(p)
	if p.Mode == table.Out {
		return
	}
	if call, fails := s.conversion(p); fails {
		s.line("%s, err := %s", variable(p), call)
		s.check()
	} else {
		s.line("%s := %s", strings.Join(s.values(p), ", "), call)
	}
	s.noteScope(p)
}

// values names the results of a parameter's converter. The converter of a group may have several.
func (s *stub) values(p *table.Param) []string {
	names := []string{variable(p)}
	for _, converter := s.source.converter(p.Kind.Go, argRole); len(names) < converter.results; {
		names = append(names, variable(p.Members[len(names)]))
	}
	return names
}

func (s *stub) noteScope(p *table.Param) {
	if s.scope == "" && s.isScope(p) {
		s.scope = variable(p)
	}
}

// conversion returns the call that turns a parameter into the binding's argument.
func (s *stub) conversion(p *table.Param) (call string, fails bool) {
	stem, r := p.Kind.Go, argRole
	switch {
	case p.Length != nil:
		r = arrayRole
	case p.Array:
		stem = "unsized"
	case p.Mode == table.Free:
		r = ownRole
	case p.Mode == table.Ref && !strings.HasSuffix(p.Kind.C, "*"):
		r = refRole
	case p.Mode == table.Ref && s.source.functions[stem+"Ref"] != nil:
		r = refRole
	}
	return s.invoke(stem, r, p, s.scope)
}

// invoke writes the call of a converter. The types of its parameters say what it is given; one of
// any other type gets the next member of a group, converted, or else the value of other.
func (s *stub) invoke(stem string, r role, p *table.Param, other string) (call string, fails bool) {
	name, converter := s.source.converter(stem, r)
	members := p.Members
	var args []string
	for _, wanted := range converter.params {
		switch {
		case wanted == "argName":
			args = append(args, strconv.Quote(p.Name))
		case wanted == "width":
			args = append(args, s.width(p))
		case wanted == "length":
			args = append(args, "length("+variable(p.Length)+")")
		case len(members) > 0:
			arg := word(members[0])
			if wanted != "word" {
				arg, _ = s.conversion(members[0])
			}
			args, members = append(args, arg), members[1:]
		case wanted == "word":
			args = append(args, word(p))
		default:
			args = append(args, other)
		}
	}
	return name + "(" + strings.Join(args, ", ") + ")", converter.fails
}

func (s *stub) width(p *table.Param) string {
	switch {
	case p.Kind.C != "int":
		return "wide"
	case p.CType(s.Large) != "int":
		return "width(f.Large())"
	}
	return "narrow"
}

// call writes the call of the binding, and the delivery of its results.
func (s *stub) call() error {
	binding := s.source.binding(s.Function)
	var args, results []string
	form := s.form()
	switch {
	case slices.Contains(binding.params, "largeCounts"):
		args = append(args, "largeCounts(f.Large())")
	case slices.Contains(binding.params, "Form"):
		if args = append(args, "api."+form); form == "Blocking" {
			results = append(results, "_")
		}
	}
	for _, p := range s.Arguments {
		if p.Mode == table.Out {
			results = append(results, variable(p))
		} else if form == "Persistent" && p.Kind.Name == "hints" && binding.params[0] == "Form" {
			s.line("_ = %s // a persistent collective ignores its hints", variable(p))
		} else if !s.isLength(p) {
			args = append(args, s.values(p)...)
			args[len(args)-1] = adapt(p, args[len(args)-1], binding.params[min(len(args), len(binding.params))-1])
		}
	}
	if s.takesNullOut() {
		args = append(args, "missing")
	}
	if len(args) != len(binding.params) || len(results) != binding.results {
		return fmt.Errorf("its row calls for %d arguments and %d results besides an error, not %d and %d",
			len(args), len(results), len(binding.params), binding.results)
	}
	assign := " = "
	if len(results) > 0 && results[0] != "_" {
		assign = " := "
	}
	if binding.fails {
		results = append(results, "err")
	} else if len(results) == 0 {
		assign = ""
	}
	s.line("%s%s%s(%s)", strings.Join(results, ", "), assign, binding.callee, strings.Join(args, ", "))
	s.deliver()
	return nil
}

// form returns the name of the api.Form that a row has, if it is a collective's.
func (s *stub) form() string {
	switch {
	case strings.HasSuffix(s.Name, "_init"):
		return "Persistent"
	case slices.ContainsFunc(s.Params, func(p *table.Param) bool { return p.Mode == table.Out }):
		return "Nonblocking"
	}
	return "Blocking"
}

// adapt gives an array or a buffer in the shape that the callee's parameter asks for.
func adapt(p *table.Param, value, wanted string) string {
	if wanted == "*Blocks" && p.Kind.Name == "lazy" {
		return "&api.Blocks{Buffer: " + value + "}"
	}
	shapes := map[string]string{"Array": "%s.Array", "[]int": "%s.values()", "[]bool": "%s.flags()", "coll.Ints": "%s.view()"}
	return fmt.Sprintf(cmp.Or(shapes[wanted], "%s"), value)
}

// deliver stores results even beside an error: MPI_Waitany's index says which request failed.
func (s *stub) deliver() {
	if s.takesNullOut() {
		s.line("if missing != nil {\nreturn %s\n}", s.raised("err"))
	}
	for _, p := range s.Arguments {
		if p.Mode != table.Out {
			continue
		}
		if call, fails := s.invoke(p.Kind.Go, outRole, p, variable(p)); fails {
			s.line("err = api.FirstError(err, %s)", call)
		} else {
			s.line("%s", call)
		}
	}
	for _, p := range s.Arguments {
		if p.Mode == table.Free {
			call, _ := s.invoke(p.Kind.Go, freeRole, p, "")
			s.line("if err == nil {\n%s\n}", call)
		}
	}
	s.line("return %s", s.raised("err"))
}
