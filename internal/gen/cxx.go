package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gompi/internal/gen/table"
)

// cxx writes the vendors' C++ classes in C, as the Itanium C++ ABI lays them out: their methods,
// their tables of virtual methods, and their constants.
func (g *generator) cxx() error {
	file := g.create("capi/cxx/classes_gen.c")
	file.line(`#include "cxx.h"`)
	var tables text
	written := map[string]bool{}
	var failure error
	function := func(m method) string {
		if !written[m.function()] {
			written[m.function()] = true
			failure = cmp.Or(failure, g.writeMethod(file, m))
		}
		return m.function()
	}
	for _, abi := range table.ABIs[1:] {
		tables.line("\n#ifdef ABI_%s", abi)
		for _, c := range g.Classes {
			for _, s := range c.Symbols {
				if s.ABI == abi {
					tables.line("EXPORT(%s, %q);", function(method{class: c, name: s.Method}), s.Name)
				}
			}
			if c.Name == "Global" {
				continue
			}
			base, slots := "ROOT("+mangled(c.Name)+")", ""
			if c.Base != nil {
				base = fmt.Sprintf("DERIVED(%s, %s)", mangled(c.Name), c.Base.Name)
			}
			for _, m := range virtualMethods(c, abi) {
				slots += ",\n    " + function(m)
			}
			tables.line("CLASS(%s, %s, %s%s);", c.Name, mangled(c.Name), base, slots)
		}
		g.cxxConstants(&tables, abi)
		tables.line("#endif")
	}
	file.Write(tables.Bytes())
	return failure
}

// mangled returns what stands for a member of the namespace MPI in a symbol, as a string of C's.
func mangled(name string) string { return fmt.Sprintf(`"N3MPI%d%sE"`, len(name), name) }

// A method is one overload of a name in a class.
type method struct {
	class         *table.Class
	name          string
	withoutStatus bool
}

func (m method) function() string {
	if m.withoutStatus {
		return m.class.Name + "_" + m.name + "_without_status"
	}
	return m.class.Name + "_" + m.name
}

func virtualMethods(c *table.Class, abi string) (methods []method) {
	if c.Base != nil {
		methods = virtualMethods(c.Base, abi)
	}
	for i, name := range c.Virtual[abi] {
		methods = append(methods, method{c, name, i > 0 && name == c.Virtual[abi][i-1]})
	}
	if i := slices.IndexFunc(methods, func(m method) bool { return m.name == "Clone" }); i >= 0 {
		methods[i].class = c // each class overrides it
	}
	return methods
}

// called returns the row of the C function that a method calls, or nil.
func (g *generator) called(m method) *table.Function {
	lower := strings.ToLower(m.name)
	short := strings.TrimPrefix(strings.TrimPrefix(lower, "get_"), "create_")
	for _, name := range []string{m.class.Methods[m.name].Function, m.class.Prefix + "_" + lower, m.class.Prefix + "_" + short, "MPI_" + m.name} {
		if f := g.function(name); f != nil {
			return f
		}
	}
	return nil
}

func (g *generator) writeMethod(file *text, m method) error {
	if m.name == "Clone" {
		file.line("\nMETHOD Comm *%s(const Comm *self) { return clone_as(METHODS(%s), self); }", m.function(), m.class.Name)
		return nil
	}
	if m.class.Methods[m.name].Function == table.ByHand {
		return nil
	}
	f := g.called(m)
	if f == nil {
		return fmt.Errorf("api/cxx.txt: %s calls no known function", m.function())
	}
	(&methodWriter{method: m, row: f, returns: "void", owner: "WORLD"}).write(file)
	return nil
}

// A methodWriter collects the parts of one method's C function.
type methodWriter struct {
	method
	row                    *table.Function
	returns, result, owner string
	params                 []string
	hasSelf                bool
	before                 text
}

func (w *methodWriter) write(file *text) {
	var args []string
	for _, p := range w.row.Params {
		args = append(args, w.convert(p))
	}
	call := fmt.Sprintf("%s(%s)", w.row.Name, strings.Join(args, ", "))
	params := cmp.Or(strings.Join(w.params, ", "), "void")
	switch {
	case w.row.Valued:
		w.returns, call = w.row.Returns, "return "+call
	case w.result == "result":
		params, call = "RESULT "+params, fmt.Sprintf("CHECK(%s, %s);\n    return result", w.owner, call)
	case w.result != "":
		call = fmt.Sprintf("CHECK(%s, %s);\n    return %s", w.owner, call, w.result)
	default:
		call = fmt.Sprintf("CHECK(%s, %s)", w.owner, call)
	}
	file.line("\nMETHOD %s %s(%s)\n{\n%s    %s;\n}", w.returns, w.function(), params, &w.before, call)
}

// isResult reports whether C++ returns a parameter's value. It returns no length beside a string.
func (w *methodWriter) isResult(p *table.Param) bool {
	other := func(q *table.Param) bool { return q != p && q.Mode == table.Out }
	return p.Mode == table.Out && p.Name != "resultlen" && !slices.ContainsFunc(w.row.Params, other)
}

// convert declares a parameter, and returns the argument for C.
func (w *methodWriter) convert(p *table.Param) string {
	ctype, name := p.Kind.C, p.Name
	class := strings.TrimSuffix(strings.TrimPrefix(ctype, "MPI_"), "*")
	switch {
	case w.isResult(p):
		return w.convertResult(p, class)
	case ctype == w.class.Type && !w.hasSelf:
		w.hasSelf, name = true, "self"
		w.params = slices.Insert(w.params, 0, class+" *self")
		if p.Kind.Scope {
			w.owner = "OWNER(" + class + ")"
		}
	case ctype == "MPI_Status*" && w.withoutStatus:
		return "MPI_STATUS_IGNORE"
	case ctype == "MPI_Status*", isHandle(p):
		w.params = append(w.params, class+" *"+name)
	case p.Kind.Name == "flag":
		w.params = append(w.params, "bool "+name)
		return name
	default:
		w.params = append(w.params, p.Declaration(false))
		return name
	}
	if p.Mode == table.In && isHandle(p) {
		return name + "->handle"
	}
	return "&" + name + "->handle"
}

func (w *methodWriter) convertResult(p *table.Param, class string) string {
	if !isHandle(p) {
		w.returns, w.result = p.Kind.C, "answer"
		if p.Kind.Name == "flag" {
			w.returns = "bool"
		}
		w.before.line("    %s answer = 0;", p.Kind.C)
		return "&answer"
	}
	made := class
	switch {
	case class == "Comm":
		made = cmp.Or(w.class.Methods[w.name].Returns, w.class.Name)
	case strings.HasSuffix(w.name, "_init"):
		made = "Prequest"
	}
	w.returns, w.result = "void *", "result"
	w.before.line("    %s *result = MAKE(%[1]s, %s, %s_NULL);", class, made, strings.ToUpper(p.Kind.C))
	return "&result->handle"
}

// cxxNames holds the constants whose names in C++ are not C's, less MPI_.
var cxxNames = map[string]string{
	"MPI_CXX_BOOL": "BOOL", "MPI_CXX_FLOAT_COMPLEX": "COMPLEX", "MPI_CXX_DOUBLE_COMPLEX": "DOUBLE_COMPLEX",
	"MPI_CXX_LONG_DOUBLE_COMPLEX": "LONG_DOUBLE_COMPLEX", "MPI_COMPLEX": "F_COMPLEX", "MPI_DOUBLE_COMPLEX": "F_DOUBLE_COMPLEX",
	"MPI_2INT": "TWOINT", "MPI_2INTEGER": "TWOINTEGER", "MPI_2REAL": "TWOREAL", "MPI_2DOUBLE_PRECISION": "TWODOUBLE_PRECISION",
	"MPIX_ERRORS_THROW_EXCEPTIONS": "ERRORS_THROW_EXCEPTIONS",
}

func (g *generator) cxxConstants(file *text, abi string) {
	for _, section := range g.Sections {
		for _, c := range section.Constants {
			name := cmp.Or(cxxNames[c.Name], strings.TrimPrefix(c.Name, "MPI_"))
			class := strings.TrimPrefix(c.C, "MPI_")
			switch {
			case !c.In(abi), name[0] == '2', strings.HasPrefix(name, "T_"), strings.HasPrefix(name, "MPIX_"):
			case c.Name == "MPI_COMM_NULL":
				file.line("OBJECT(%s, Comm, Nullcomm, %s);", mangled(name), c.Name)
			case class == "Comm":
				file.line("OBJECT(%s, Comm, Intracomm, %s);", mangled(name), c.Name)
			case slices.ContainsFunc(g.Classes, func(k *table.Class) bool { return k.Name == class }):
				file.line("OBJECT(%s, %s, %[2]s, %s);", mangled(name), class, c.Name)
			case c.C == "void*", strings.HasPrefix(c.C, "char*"),
				abi == "mpich" && fortranIntegers[c.C] != "": // Open MPI's header has the integers' values
				file.line("VARIABLE(%s, %s) = %s;", mangled(name), c.C, c.Name)
			}
		}
	}
}
