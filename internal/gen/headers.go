package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gompi/internal/gen/table"
)

// headers writes the public headers, and for each vendor's ABI one that the C half is compiled with.
func (g *generator) headers() error {
	standard := func(f *table.Function) bool { return f.In("standard") && !f.Extension() }
	extension := func(f *table.Function) bool { return f.In("standard") && f.Extension() }
	g.create("capi/c/prototypes_gen.h").line("%s", g.prototypes(func(f *table.Function) bool { return !f.Hidden }))
	g.create("capi/c/hidden_gen.h").line("%s", g.prototypes(func(f *table.Function) bool { return f.Hidden && !f.Native }))
	interoperation, err := g.interoperation()
	const shared = `#include "prototypes_gen.h"`
	return cmp.Or(
		err,
		g.header("include/mpi.h", "mpi.h.in", "standard", g.prototypes(standard)+"\n"+interoperation),
		g.header("include/mpi-ext.h", "mpi-ext.h.in", "standard", g.prototypes(extension)),
		g.header("capi/c/mpich_gen.h", "mpi.h.in", "mpich", shared),
		g.header("capi/c/openmpi_gen.h", "mpi.h.in", "openmpi", shared),
	)
}

func (g *generator) header(name, templateName, abi, prototypes string) error {
	api := os.DirFS(filepath.Join(g.root, "api"))
	template, err := fs.ReadFile(api, templateName)
	if err != nil {
		return err
	}
	types, err := fs.ReadFile(api, "types/"+abi+".h.in")
	g.create(name).WriteString(strings.NewReplacer(
		"@ABI@", abi,
		"@TYPES@", strings.TrimSpace(string(types)),
		"@CONSTANTS@", g.defines(abi),
		"@EXTENSIONS@", g.extensionDefines(),
		"@PROTOTYPES@", prototypes,
	).Replace(string(template)))
	return err
}

func (g *generator) defines(abi string) string {
	var out text
	for _, section := range g.Sections {
		out.line("\n/* %s */\n", section.Title)
		if enum, ok := strings.CutPrefix(section.Constants[0].C, "enum:"); ok {
			var members []string
			for _, c := range section.Constants {
				members = append(members, c.Name+" = "+number(c, abi))
			}
			out.line("typedef enum %s {\n    %s\n} %[1]s;", enum, strings.Join(members, ",\n    "))
			continue
		}
		for _, c := range section.Constants {
			if c.In(abi) && (abi != "standard" || !c.Extension()) {
				define(&out, c, abi)
			}
		}
	}
	return strings.TrimSpace(out.String())
}

// extensionDefines returns the constants that our own ABI has beyond the standard's, which are not in mpi.h.
func (g *generator) extensionDefines() string {
	var out text
	for _, section := range g.Sections {
		for _, c := range section.Constants {
			if c.In("standard") && c.Extension() {
				define(&out, c, "standard")
			}
		}
	}
	return strings.TrimSpace(out.String())
}

func define(out *text, c table.Constant, abi string) {
	ctype, value := strings.Replace(c.C, "*", " *", 1), c.Values[abi]
	switch symbol := c.Symbol(abi); {
	case value == "variable":
		out.line("extern %s const %s;", ctype, c.Name)
		return
	case symbol != "" && c.Fortran != "":
		out.line("extern __typeof__(*(%s)0) %s;", ctype, symbol)
		value = "(" + value + ")"
	case symbol != "":
		value = symbol
	case ctype != "int":
		value = fmt.Sprintf("((%s)%s)", ctype, value)
	case value[0] == '-':
		value = "(" + value + ")"
	}
	out.line("#define %-34s %s", c.Name, value)
}

func (g *generator) prototypes(wanted func(*table.Function) bool) string {
	var out text
	for _, chapter := range g.Chapters {
		title := "\n/* " + chapter.Title + " */\n\n"
		for _, f := range chapter.Functions {
			if !wanted(f) {
				continue
			}
			for _, form := range f.Forms() {
				out.line("%s%s;\n%s;", title, form.Prototype(""), form.Prototype("P"))
				title = ""
			}
		}
	}
	return strings.TrimSpace(out.String())
}
