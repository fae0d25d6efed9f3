package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gompi/internal/gen/table"
)

// A routine is a procedure of the Fortran interface. Its row gives its parameters, and names the C
// function that it calls.
type routine struct {
	name string
	*table.Function
	inF08 bool
}

var (
	// onlyC matches the functions that are no routines of their own in Fortran.
	onlyC = regexp.MustCompile(`^MPI_T_|_(toint|fromint|c)$`)
	// deprecatedInMPI2 matches the routines that the standard keeps out of mpi_f08.
	deprecatedInMPI2 = regexp.MustCompile(`^MPI_(Attr|Keyval)_`)
)

func (g *generator) routines() (routines []routine) {
	replaced := map[string]bool{}
	inF08 := func(name string) bool {
		f := g.function(name)
		return f != nil && (f.In("standard") || f.Extension()) && !deprecatedInMPI2.MatchString(name)
	}
	for _, f := range g.Functions() {
		if name, ok := strings.CutSuffix(f.Name, "_fortran"); ok && f.Hidden {
			replaced[name] = true
			routines = append(routines, routine{name, f, inF08(name)})
		}
	}
	for _, f := range g.Functions() {
		if (f.In("standard") || f.Extension() && !f.Hidden) && g.exported(f) && !replaced[f.Name] && !onlyC.MatchString(f.Name) {
			routines = append(routines, routine{f.Name, f, inF08(f.Name)})
		}
	}
	return routines
}

// function returns nil if there is no such row.
func (g *generator) function(name string) *table.Function {
	for _, f := range g.Functions() {
		if f.Name == name {
			return f
		}
	}
	return nil
}

func (r routine) handWritten() bool { return r.Hidden && r.Native }
func (r routine) hasIerror() bool   { return !r.Valued && !r.Variadic }

// has reports whether a parameter is of the given sort.
func (r routine) has(sort func(*table.Param) bool) bool { return slices.ContainsFunc(r.Params, sort) }

func isHandleType(ctype string) bool {
	return strings.HasPrefix(ctype, "MPI_") && !strings.HasPrefix(ctype, "MPI_T_") && fortranIntegers[ctype] == "" && !strings.HasSuffix(ctype, "*")
}

func handleStem(ctype string) string { return strings.ToLower(strings.TrimPrefix(ctype, "MPI_")) }

func isHandle(p *table.Param) bool   { return isHandleType(p.Kind.C) }
func isCallback(p *table.Param) bool { return strings.HasSuffix(p.Kind.C, "_function*") }
func isBuffer(p *table.Param) bool {
	return p.Kind.C == "void*" && p.Mode != table.Out && p.Kind.Name != "boolean"
}
func isNewAddress(p *table.Param) bool { return p.Kind.Name == "address" && p.Mode == table.Out }
func isDetached(p *table.Param) bool   { return p.Kind.Name == "detached" }
func isNewRequest(p *table.Param) bool { return p.Kind.C == "MPI_Request" && p.Mode == table.Out }

func ofType(ctype string) func(*table.Param) bool {
	return func(p *table.Param) bool { return p.Kind.C == ctype }
}

// fortran writes the routines in C, which serve every ABI, and their declarations in Fortran, which
// are for our own.
func (g *generator) fortran() error {
	g.wrappers()
	g.handleConstants()
	g.module()
	g.moduleF08()
	return g.includeFile()
}

// interoperation returns the end of mpi.h. The conversions of handles are the vendors' aliases.
func (g *generator) interoperation() (string, error) {
	template, err := os.ReadFile(filepath.Join(g.root, "api/interoperation.h.in"))
	var conversions text
	for _, alias := range g.Aliases {
		if strings.HasSuffix(alias.Name, "_c2f") || strings.HasSuffix(alias.Name, "_f2c") {
			conversions.line("#define %-20s %s\n#define %-20s P%[2]s", alias.Name, alias.Function, "P"+alias.Name)
		}
	}
	return strings.TrimSuffix(strings.Replace(string(template), "@CONVERSIONS@\n", conversions.String(), 1), "\n"), err
}
