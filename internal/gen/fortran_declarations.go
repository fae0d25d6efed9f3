package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gompi/internal/gen/table"
)

var fortranIntegers = map[string]string{
	"int":        "integer",
	"MPI_Aint":   "integer(kind=MPI_ADDRESS_KIND)",
	"MPI_Offset": "integer(kind=MPI_OFFSET_KIND)",
	"MPI_Count":  "integer(kind=MPI_COUNT_KIND)",
}

// includeFile writes mpif.h, which is valid in fixed and in free form.
func (g *generator) includeFile() error {
	template, err := os.ReadFile(filepath.Join(g.root, "api/mpif.h.in"))
	var constants text
	for _, section := range g.Sections {
		title := "\n! " + section.Title + "\n"
		for _, c := range section.Constants {
			if name, value := fortranConstant(c); value != "" {
				constants.line("%s      %s %s\n      parameter (%[3]s=%[4]s)", title, cmp.Or(fortranIntegers[c.C], "integer"), name, value)
				title = ""
			}
		}
	}
	file := new(text)
	file.line("! %s", notice)
	file.WriteString(strings.Replace(string(template), "@CONSTANTS@\n", constants.String(), 1))
	g.files["include/mpif.h"] = file
	return err
}

// fortranConstant returns no value for what is not a constant in Fortran.
func fortranConstant(c table.Constant) (name, value string) {
	n, err := strconv.Atoi(c.Values["standard"])
	if err != nil || strings.HasSuffix(c.C, "*") || strings.HasPrefix(c.Name, "MPI_T_") {
		return c.Name, ""
	}
	name = strings.Replace(c.Name, "MPI_F_", "MPI_", 1)
	switch {
	case name != c.Name && name != "MPI_STATUS_SIZE": // an index into the status
		n++
	case strings.HasPrefix(name, "MPI_MAX_"): // C counts the terminator
		n--
	}
	return name, strconv.Itoa(n)
}

// module writes the explicit interfaces, which capi/fortran/mpi.f90 includes.
func (g *generator) module() {
	file := g.create("capi/fortran/interfaces_gen.f90")
	for _, r := range g.routines() {
		withAddress := func(address string) declarer {
			return func(p *table.Param) (string, string) {
				if p == nil {
					return "integer", ""
				}
				return fortranType(r, p, address)
			}
		}
		switch {
		case r.Valued, r.Only != nil: // mpif.h declares the functions
		case r.has(isNewAddress):
			for _, name := range []string{r.name, "P" + r.name} {
				file.line("\ninterface %s", name)
				writeInterface(file, r, name, withAddress(fortranIntegers["MPI_Aint"]))
				writeInterface(file, r, name+"_cptr", withAddress("type(c_ptr)"))
				file.line("end interface")
			}
		default:
			file.line("\ninterface")
			writeInterface(file, r, r.name, withAddress(""))
			file.line("end interface\nprocedure(%s) :: P%[1]s", r.name)
		}
	}
	writeSizeof(file, "MPI_Sizeof", "")
	writeSizeof(file, "PMPI_Sizeof", "")
}

// writeSizeof declares the specific routines that capi/fortran/support.c defines.
func writeSizeof(file *text, name, ofIerror string) {
	file.line("\ninterface %s", name)
	for _, specific := range [][2]string{
		{"character", "character(len=*)"}, {"logical", "logical"},
		{"int8", "integer(1)"}, {"int16", "integer(2)"}, {"int32", "integer(4)"}, {"int64", "integer(8)"},
		{"real32", "real(4)"}, {"real64", "real(8)"}, {"real128", "real(16)"},
		{"complex32", "complex(4)"}, {"complex64", "complex(8)"}, {"complex128", "complex(16)"},
	} {
		file.line("  subroutine %s_%s_any(x, size, ierror)", name, specific[0])
		file.line("    %s :: x(..)\n    integer :: size\n    integer%s :: ierror\n  end subroutine", specific[1], ofIerror)
	}
	file.line("end interface")
}

// A declarer returns a dummy argument's type with its attributes, and its shape. Nil stands for ierror.
type declarer func(*table.Param) (ftype, shape string)

func writeInterface(file *text, r routine, name string, declare declarer) {
	var dummies []string
	var body text
	add := func(dummy string, p *table.Param) {
		dummies = append(dummies, dummy)
		ftype, shape := declare(p)
		if ftype == choice && shape == "(*)" {
			body.line("    !GCC$ ATTRIBUTES NO_ARG_CHECK :: %s", dummy)
		}
		body.line("    %s :: %s%s", ftype, dummy, shape)
	}
	for _, p := range r.Params {
		add(cmp.Or(map[string]string{"indx": "index"}[p.Name], p.Name), p)
	}
	if r.hasIerror() {
		add("ierror", nil)
	}
	procedure := "subroutine"
	if r.Valued {
		procedure = "function"
		body.line("    %s :: %s", cmp.Or(fortranIntegers[r.Returns], "double precision"), name)
	}
	var lines []string
	for line := range slices.Chunk(dummies, 4) {
		lines = append(lines, strings.Join(line, ", "))
	}
	file.line("  %s %s(%s)\n    import\n%s  end %[1]s", procedure, name, strings.Join(lines, ", &\n      "), &body)
}

// choice is the type of a buffer.
const choice = "type(*)"

// fortranType is told the type of an address that the routine returns.
func fortranType(r routine, p *table.Param, address string) (ftype, shape string) {
	if p.Array {
		shape = "(*)"
	}
	switch ctype := p.Kind.C; {
	case isCallback(p):
		return "external", ""
	case p.Kind.Name == "flag" || p.Kind.Name == "logical":
		return "logical", shape
	case isNewAddress(p):
		return address, ""
	case ctype == "void*":
		return choice, "(*)"
	case strings.HasPrefix(ctype, "char"):
		return "character(len=*)", map[string]string{"char**": "(*)", "char***": fmt.Sprintf("(%s, *)", r.Params[0].Name)}[ctype]
	case ctype == "MPI_Status*" && p.Array:
		return "integer", "(MPI_STATUS_SIZE, *)"
	case ctype == "MPI_Status*":
		return "integer", "(MPI_STATUS_SIZE)"
	case ctype == "int[3]":
		return "integer", "(3, *)"
	}
	return cmp.Or(fortranIntegers[p.Kind.C], "integer"), shape
}
