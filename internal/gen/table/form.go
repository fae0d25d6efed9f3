package table

import (
	"cmp"
	"fmt"
	"strings"
)

// A Form is one C function of a row: the plain one, or the one for large counts.
type Form struct {
	*Function
	Wide bool
}

// Forms lists the C functions that a row declares.
func (f *Function) Forms() []Form {
	if f.Large {
		return []Form{{f, false}, {f, true}}
	}
	return []Form{{f, false}}
}

// Symbol returns the form's name in C.
func (f Form) Symbol() string {
	if f.Wide {
		return f.Name + "_c"
	}
	return f.Name
}

// Prototype declares the form in C, with a prefix before its name.
func (f Form) Prototype(prefix string) string {
	var params []string
	for _, param := range f.Params {
		params = append(params, param.Declaration(f.Wide))
	}
	if f.Variadic {
		params = append(params, "...")
	}
	return fmt.Sprintf("%s %s%s(%s)", f.Returns, prefix, f.Symbol(), cmp.Or(strings.Join(params, ", "), "void"))
}

// CType returns the C type of the parameter's kind in one form.
func (p *Param) CType(wide bool) string {
	if wide {
		return p.Kind.LargeC
	}
	return p.Kind.C
}

// Declaration declares the parameter in C.
func (p *Param) Declaration(wide bool) string {
	ctype, row, isRow := strings.Cut(p.CType(wide), "[")
	base := strings.TrimRight(ctype, "*")
	stars := ctype[len(base):]
	switch {
	case isRow:
		return fmt.Sprintf("%s %s[][%s", base, p.Name, row)
	case p.Mode == In && (p.Array || stars != "") && !strings.Contains(base, "_function"):
		base = "const " + base
	case p.Mode != In && stars == "":
		stars = "*"
	}
	if p.Array {
		return fmt.Sprintf("%s %s[]", base, p.Name)
	}
	return fmt.Sprintf("%s %s%s", base, stars, p.Name)
}
