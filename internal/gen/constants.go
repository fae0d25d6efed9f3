package main

import (
	"fmt"
	"strings"

	"gompi/internal/gen/table"
)

// listed holds the sections whose constants the bindings look up by name.
var listed = map[string]bool{"Datatypes": true, "Ops": true, "Error handlers": true, "Error classes": true}

// constants writes each ABI's constants in Go.
func (g *generator) constants() {
	for _, abi := range table.ABIs {
		file := g.create("capi/abi/" + abi + "_gen.go")
		file.line("//go:build %s\n\npackage abi", buildTags(abi))
		for _, section := range g.Sections {
			g.goSection(file, section, abi)
		}
		file.line("\n// numbered gives the predefined objects their handles in Fortran.\nvar numbered = [][2]int{")
		for _, c := range g.objects(abi) {
			file.line("{%s, %s},", goConstant(c), c.Fortran)
		}
		file.line("}")
	}
}

func buildTags(abi string) string {
	if abi == "standard" {
		return "!" + strings.Join(table.ABIs[1:], " && !")
	}
	return abi
}

func (g *generator) goSection(file *text, section *table.Section, abi string) {
	objects, keyword := g.objects(abi), "const"
	if section.Constants[0].Symbol(abi) != "" && section.Constants[0].Fortran != "" {
		keyword = "var"
	}
	file.line("\n// %s.\n%s (", section.Title, keyword)
	for _, c := range section.Constants {
		if i := indexOfSymbol(objects, c.Symbol(abi)); i >= 0 {
			file.line("%s = object(%d)", goConstant(c), i)
		} else if value := number(c, abi); value != "-" {
			file.line("%s = %s", goConstant(c), value)
		}
	}
	file.line(")")
	if !listed[section.Title] {
		return
	}
	file.line("\n// %s lists the constants above.\nfunc %[1]s() []Named {\nreturn []Named{", camel(section.Title))
	for _, c := range section.Constants {
		if c.In(abi) {
			file.line("{%q, %s},", c.Name, goConstant(c))
		}
	}
	file.line("}\n}")
}

// number returns a constant's value where the ABI fixes one, and otherwise the standard's: that is
// then the content of an exported variable, or else a value that no program passes.
func number(c table.Constant, abi string) string {
	if value := c.Values[abi]; c.In(abi) && value != "variable" && c.Symbol(abi) == "" {
		return value
	}
	return c.Values["standard"]
}

func goConstant(c table.Constant) string {
	name := camel(c.Name)
	if name[0] == '2' {
		return "Two" + capital(name[1:])
	}
	return name
}

// objects lists, once each, the constants that are the addresses of objects.
func (g *generator) objects(abi string) (objects []table.Constant) {
	for _, section := range g.Sections {
		for _, c := range section.Constants {
			if c.Symbol(abi) != "" && c.Fortran != "" && indexOfSymbol(objects, c.Symbol(abi)) < 0 {
				objects = append(objects, c)
			}
		}
	}
	return objects
}

func indexOfSymbol(objects []table.Constant, symbol string) int {
	for i, c := range objects {
		if c.Symbol("openmpi") == symbol {
			return i
		}
	}
	return -1
}

// vendorSymbols defines the variables and objects that the vendors' constants name.
func (g *generator) vendorSymbols() {
	file := g.create("capi/c/mpich/variables_gen.c")
	file.line("#include \"../entry.h\"\n")
	for _, section := range g.Sections {
		for _, c := range section.Constants {
			if c.Values["mpich"] == "variable" {
				file.line("%s const %s = (%[1]s)%[3]s;", strings.Replace(c.C, "*", " *", 1), c.Name, number(c, "mpich"))
			}
		}
	}

	file = g.create("capi/c/openmpi/objects_gen.c")
	file.line("#include \"objects.h\"\n")
	var types, addresses []string
	byType := map[string][]string{}
	for _, c := range g.objects("openmpi") {
		file.line("__typeof__(%s) %[1]s;", c.Symbol("openmpi"))
		if byType[c.C] == nil {
			types = append(types, c.C)
		}
		byType[c.C] = append(byType[c.C], fmt.Sprintf("[%s] = %s", c.Fortran, c.Name))
		addresses = append(addresses, c.Name)
	}
	file.line("\nconst void *const gompi_objects[] = {\n    %s,\n};", strings.Join(addresses, ",\n    "))
	for _, ctype := range types {
		file.line("\nNUMBERED(%s,\n    %s);", ctype, strings.Join(byType[ctype], ",\n    "))
	}
}
