package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gompi/internal/gen/table"
)

// wrappers writes each Fortran routine as a C function, from the converters in capi/fortran. Most of
// mpi_f08 is other names for these. The second file has the rest, which Open MPI's ABI lacks: the
// routines that take array descriptors or large counts.
func (g *generator) wrappers() {
	file, rest := g.create("capi/fortran/routines_gen.c"), g.create("capi/fortran/f08_gen.c")
	file.line(`#include "fortran.h"`)
	rest.line("#include \"section.h\"\n\n#ifndef ABI_openmpi")
	routines := g.routines()
	for _, r := range routines {
		if r.handWritten() {
			continue
		}
		if r.Only != nil {
			file.line("\n%s", ifABI(r.Only))
		}
		function := (&wrapper{specific: specific{routine: r}}).write(file)
		manglings(file, function, r.name)
		if r.has(isNewAddress) {
			manglings(file, function, r.name+"_cptr")
		}
		for _, s := range g.specifics(r) {
			f08 := &wrapper{specific: s, f08: true}
			switch {
			case s.large:
				rest.line("F08_LARGE(%s, %s, %s);", f08.write(rest), f08Name(s.name), s.suffix())
			case s.has(isBuffer):
				file.line("F08_BY_ADDRESS(%s, %s);", function, f08Name(s.name))
				rest.line("F08_BY_DESCRIPTOR(%s, %s);", f08.write(rest), f08Name(s.name))
			case s.has(isDetached):
				file.line("F08(%s, %s);", f08.write(file), f08Name(s.name))
			default:
				file.line("F08(%s, %s);", function, f08Name(s.name))
			}
		}
		if r.Only != nil {
			file.line("#endif")
		}
	}
	rest.line("\n#endif")
	g.fortranAliases(file, routines)
}

func (g *generator) fortranAliases(file *text, routines []routine) {
	find := func(name string) int {
		return slices.IndexFunc(routines, func(r routine) bool { return r.name == name })
	}
	file.line("")
	for _, alias := range g.Aliases {
		function := "f_" + handleStem(alias.Function)
		switch i := find(alias.Function); {
		case alias.Function == table.Unsupported:
			if !onlyC.MatchString(alias.Name) {
				file.line("%s\nUNSUPPORTED(%s, %s);\n#endif", ifABI(alias.ABIs), strings.TrimPrefix(strings.ToLower(alias.Name), "mpix_"), alias.Name)
			}
		case i < 0 || find(alias.Name) >= 0:
		case strings.HasPrefix(alias.Name, "MPI_"): // removed from the standard, but not from old programs
			manglings(file, function, alias.Name)
		default:
			file.line("%s", ifABI(alias.ABIs))
			manglings(file, function, alias.Name)
			file.line("F08(%s, %s);\n#endif", function, f08Name(alias.Name))
		}
	}
}

func manglings(file *text, function, name string) {
	file.line("NAMES(%s, %s, %s);", function, strings.ToLower(name), strings.ToUpper(name))
}

// f08Name returns a name as two arguments for a macro, such as "mpi, send".
func f08Name(name string) string { return strings.Replace(strings.ToLower(name), "_", ", ", 1) }

// A wrapper collects the parts of one routine's C function.
type wrapper struct {
	specific
	f08             bool
	params, lengths []string // the lengths of strings follow all other parameters
	args            []string
	before, after   text
	typed           *table.Param // the last buffer whose count and datatype are replaced
	hasSections     bool
}

// write returns the function's name.
func (w *wrapper) write(file *text) string {
	for _, p := range w.Params {
		w.args = append(w.args, w.convert(p))
	}
	returns, call := "void", fmt.Sprintf("P%s(%s)", w.form().Symbol(), strings.Join(w.args, ", "))
	if w.hasSections {
		call = "sections.error ?: " + call
		request := "MPI_REQUEST_NULL"
		if w.has(isNewRequest) {
			request = "c_request"
		}
		w.after.line("    end_sections(&sections, %s);", request)
	}
	switch {
	case w.Valued:
		returns, call = w.Returns, "return "+call
	case w.hasIerror():
		w.params, call = append(w.params, "int *ierror"), "give(ierror, "+call+")"
	}
	name := "f_" + handleStem(w.name)
	if w.f08 {
		name = "f_" + handleStem(w.symbol())
	}
	params := cmp.Or(strings.Join(slices.Concat(w.params, w.lengths), ", "), "void")
	file.line("\nstatic %s %s(%s)\n{\n%s    %s;\n%s}", returns, name, params, &w.before, call, &w.after)
	return name
}

// convert declares a parameter, and returns the argument for C.
func (w *wrapper) convert(p *table.Param) string {
	declare := func(ctype string) { w.params = append(w.params, ctype+" *"+p.Name) }
	ctype := p.CType(w.form().Wide)
	switch {
	case w.typed != nil && p.Index == w.typed.Index+1:
		declare(ctype)
		return "c_" + w.typed.Name + ".count"
	case w.typed != nil && p.Index == w.typed.Index+2:
		declare("int")
		return "c_" + w.typed.Name + ".datatype"
	case isHandle(p):
		declare("int")
		return w.handle(p)
	case isCallback(p):
		declare(strings.TrimSuffix(ctype, "*"))
		return p.Name
	case ctype == "char*":
		declare("char")
		return w.string(p)
	case ctype == "MPI_Status*":
		declare("int")
		return "status_in(" + p.Name + ")"
	case w.f08 && isBuffer(p):
		declare("struct descriptor")
		return w.section(p)
	case ctype == "void*":
		declare("void")
		return w.address(p)
	case ctype == "int[3]":
		declare("void")
		return p.Name
	}
	declare(ctype)
	return w.integer(p)
}

func (w *wrapper) address(p *table.Param) string {
	switch {
	case isDetached(p) && !w.f08: // the program passes the buffer itself, or anything else
		w.before.line("    (void)%s;", p.Name)
		return "&(void *){NULL}"
	case p.Mode == table.Out:
		return p.Name
	}
	return "buffer_in(" + p.Name + ")"
}

func (w *wrapper) section(p *table.Param) string {
	route := w.routeOf(p)
	if route == byFirstElement {
		return "buffer_in(" + p.Name + "->first)"
	}
	if !w.hasSections {
		owner := "0"
		if i := slices.IndexFunc(w.Params, func(p *table.Param) bool { return p.Kind.Scope }); i >= 0 && w.Params[i].Mode == table.In {
			owner = fmt.Sprintf("%s_in(*%s)", handleStem(w.Params[i].Kind.C), w.Params[i].Name)
		}
		w.before.line("    SECTIONS(%s);", owner)
		w.hasSections = true
	}
	switch route {
	case byDatatype:
		w.typed = p
		w.before.line("    struct buffer c_%s = section_typed(&sections, %[1]s, *%s, *%s);", p.Name, w.Params[p.Index+1].Name, w.Params[p.Index+2].Name)
		return "c_" + p.Name + ".address"
	case byCopy:
		w.before.line("    void *c_%s = section_copied(&sections, %[1]s, %t);", p.Name, p.Mode == table.Ref)
	default:
		w.before.line("    void *c_%s = section_whole(&sections, %[1]s);", p.Name)
	}
	return "c_" + p.Name
}

func (w *wrapper) integer(p *table.Param) string {
	switch p.Kind.Name {
	case "weight":
		return "weights_in(" + p.Name + ")"
	case "index":
		w.before.line("    *%s = MPI_UNDEFINED;", p.Name)
		w.after.line("    count_from_one(%s, 1);", p.Name)
	case "indices":
		count := w.Params[p.Index-1].Name
		w.before.line("    *%s = MPI_UNDEFINED;", count)
		w.after.line("    count_from_one(%s, *%s);", p.Name, count)
	case "room": // C counts the terminator
		w.before.line("    int c_%s = room_in(*%[1]s);", p.Name)
		w.after.line("    *%s = room_out(c_%[1]s);", p.Name)
		return "&c_" + p.Name
	}
	if p.Mode == table.In && !p.Array {
		return "*" + p.Name
	}
	return p.Name
}

func (w *wrapper) string(p *table.Param) string {
	w.lengths = append(w.lengths, "int "+p.Name+"_length")
	w.before.line("    SCRATCH(%s_copy);", p.Name)
	if p.Mode != table.In {
		w.before.line("    char *c_%s = string_room(&%[1]s_copy, %[1]s, %[1]s_length);", p.Name)
		w.after.line("    string_out(%s, %[1]s_length, c_%[1]s);", p.Name)
		return "c_" + p.Name
	}
	converter := "string_in"
	if p.Kind.Name == "label" {
		converter = "label_in"
	}
	return fmt.Sprintf("%s(&%[2]s_copy, %[2]s, %[2]s_length)", converter, p.Name)
}

func (w *wrapper) handle(p *table.Param) string {
	stem := handleStem(p.Kind.C)
	switch {
	case p.Array:
		w.before.line("    SCRATCH(%s_copy);", p.Name)
		w.before.line("    %s *c_%s = %s_array(&%[2]s_copy, %[2]s, %[4]s);", p.Kind.C, p.Name, stem, w.length(p))
		if p.Mode != table.In {
			w.after.line("    %s_update(%s, c_%[2]s, %s);", stem, p.Name, w.length(p))
		}
		return "c_" + p.Name
	case p.Mode == table.In:
		return fmt.Sprintf("%s_in(*%s)", stem, p.Name)
	case p.Mode == table.Out:
		w.before.line("    %s c_%s = %s_NULL;", p.Kind.C, p.Name, strings.ToUpper(p.Kind.C))
		w.after.line("    *%s = %s_out(c_%[1]s);", p.Name, stem)
	default:
		w.before.line("    %s c_%s = %s_in(*%[2]s);", p.Kind.C, p.Name, stem)
		w.after.line("    %s_update(%s, &c_%[2]s, 1);", stem, p.Name)
	}
	return "&c_" + p.Name
}

// length returns how many handles an array has. Only the datatypes of an exchange have no count.
// They are the last of a group whose first is the buffer.
func (w *wrapper) length(p *table.Param) string {
	if p.Length != nil {
		return "*" + p.Length.Name
	}
	buffer, peers := w.Params[p.Index-3], "count_peers"
	if strings.Contains(strings.ToLower(w.name), "neighbor") {
		peers = "count_sources"
		if buffer.Mode == table.In {
			peers = "count_destinations"
		}
	}
	return fmt.Sprintf("PEERS(%s, %s, comm_in(*comm))", peers, w.args[buffer.Index])
}
