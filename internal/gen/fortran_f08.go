package main

import (
	"cmp"
	"slices"
	"strings"

	"gompi/internal/gen/table"
)

// A specific is one of the procedures behind a generic name of mpi_f08.
type specific struct {
	routine
	large bool // it takes large counts
}

// specifics lists a routine's forms in mpi_f08. The large-count one may have a row of its own.
func (g *generator) specifics(r routine) []specific {
	switch twin := g.function(r.name + "_c"); {
	case !r.inF08:
		return nil
	case twin != nil:
		return []specific{{r, false}, {routine{r.name, twin, true}, true}}
	case r.has(isCallback) && r.Large, r.has(func(p *table.Param) bool { return r.Large && p.Kind.C == "int" && p.Kind.LargeC != "int" }):
		return []specific{{r, false}, {r, true}}
	}
	return []specific{{r, false}} // an address and a large count have the same kind
}

// generic returns the name that programs call. A callback's interface cannot tell two forms apart.
func (s specific) generic() string {
	if s.large && s.has(isCallback) {
		return s.name + "_c"
	}
	return s.name
}

// suffix says, as the standard has it, whether buffers come as array descriptors.
func (s specific) suffix() string {
	if s.has(isBuffer) {
		return "_f08ts"
	}
	return "_f08"
}

func (s specific) symbol() string {
	if s.large {
		return s.name + "_c" + s.suffix()
	}
	return s.name + s.suffix()
}

func (s specific) form() table.Form {
	return table.Form{Function: s.Function, Wide: s.large && s.Large}
}

// A route is the way in which an array section with gaps reaches the C function.
type route int

const (
	byFirstElement route = iota
	byDatatype           // the count and the datatype that follow are replaced
	byCopy
	refused
)

func (r routine) routeOf(p *table.Param) route {
	i := slices.IndexFunc(r.Arguments, func(group *table.Param) bool { return slices.Contains(group.Members, p) })
	switch {
	case p.Kind.Name == "region":
		return refused
	case p.Kind.Name == "elements":
		return byCopy
	case i < 0:
		return byFirstElement
	case r.Arguments[i].Kind.Name == "buffer", r.Arguments[i].Kind.Name == "lazy" && !r.has(ofType("MPI_Comm")):
		return byDatatype
	}
	return byCopy
}

// outlives reports whether the library may use a buffer after the routine has returned.
func (r routine) outlives(p *table.Param) bool {
	splitCollective := r.has(ofType("MPI_File")) && !r.has(ofType("MPI_Status*"))
	return r.has(isNewRequest) || r.has(ofType("MPI_Win")) || splitCollective || r.routeOf(p) == byFirstElement || r.routeOf(p) == refused
}

// moduleF08 writes the constants and the interfaces, which capi/fortran/mpi_f08.f90 includes.
func (g *generator) moduleF08() {
	file := g.create("capi/fortran/f08_interfaces_gen.f90")
	for _, section := range g.Sections {
		for _, c := range section.Constants {
			switch name, value := fortranConstant(c); {
			case value == "":
			case isHandleType(c.C):
				file.line("type(%s), parameter :: %s = %[1]s(%[3]s)", c.C, name, value)
			default:
				file.line("%s, parameter :: %s = %s", cmp.Or(fortranIntegers[c.C], "integer"), name, value)
			}
		}
	}
	for _, operator := range [][2]string{{"==", "eq"}, {"/=", "ne"}} {
		file.line("\ninterface operator(%s)", operator[0])
		for _, handle := range g.handleTypes() {
			file.line("  elemental logical function gompi_%s_%s(a, b)", handleStem(handle), operator[1])
			file.line("    import\n    type(%s), intent(in) :: a, b\n  end function", handle)
		}
		file.line("end interface")
	}
	for _, r := range g.routines() {
		if r.Only != nil {
			continue
		}
		for _, s := range g.specifics(r) {
			file.line("\ninterface %s", s.generic())
			writeInterface(file, s.routine, s.symbol(), s.declare)
			file.line("end interface\nprocedure(%s) :: P%[1]s\ninterface P%s\n  procedure P%[1]s\nend interface", s.symbol(), s.generic())
		}
	}
	writeSizeof(file, "MPI_Sizeof", ", optional")
	writeSizeof(file, "PMPI_Sizeof", ", optional")
}

// declare is a declarer.
func (s specific) declare(p *table.Param) (ftype, shape string) {
	if p == nil {
		return "integer, optional, intent(out)", ""
	}
	ftype, shape = fortranType(s.routine, p, "type(c_ptr)")
	switch ctype := p.CType(s.form().Wide); {
	case isCallback(p):
		return "procedure(" + strings.TrimSuffix(ctype, "*") + ")", ""
	case isDetached(p):
		ftype, shape = "type(c_ptr)", ""
	case isBuffer(p) && s.outlives(p):
		// gfortran assumes that only a target's address is kept, and so only then fears later calls.
		ftype, shape = ftype+", asynchronous, target", "(..)"
	case isBuffer(p):
		shape = "(..)"
	case isHandle(p):
		ftype = "type(" + ctype + ")"
	case ctype == "MPI_Status*":
		ftype, shape = "type(MPI_Status)", ""
		if p.Array {
			shape = "(*)"
		}
	case ctype != p.Kind.C:
		ftype = fortranIntegers[ctype]
	}
	return ftype + map[table.Mode]string{table.In: ", intent(in)", table.Out: ", intent(out)", table.Free: ", intent(inout)"}[p.Mode], shape
}

func (g *generator) handleTypes() (types []string) {
	for _, section := range g.Sections {
		if ctype := section.Constants[0].C; isHandleType(ctype) {
			types = append(types, ctype)
		}
	}
	return types
}

// handleConstants writes the predefined handles as variables, to which gfortran sometimes refers.
func (g *generator) handleConstants() {
	file := g.create("capi/fortran/constants_gen.h")
	for _, abi := range table.ABIs {
		file.line("#ifdef ABI_%s", abi)
		for _, section := range g.Sections {
			for _, c := range section.Constants {
				if isHandleType(c.C) && c.In(abi) {
					file.line("CONSTANT(%s, %s);", strings.ToLower(c.Name), c.InFortran(abi))
				}
			}
		}
		file.line("#endif")
	}
}
