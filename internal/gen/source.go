package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"

	"gompi/internal/gen/table"
)

const bindingDir = "capi/binding"

// A source is the hand-written part of the binding package: the signature of each function.
type source struct{ functions map[string]*signature }

type signature struct {
	params  []string // their types
	results int      // not counting the error
	fails   bool     // the last result is an error
}

var bindingPattern = regexp.MustCompile(`^mpix?[A-Z]`)

func readSource(dir string, declared []*table.Function) (*source, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, f := range declared {
		known[bindingName(f)] = true
	}
	s := &source{map[string]*signature{}}
	for _, path := range paths {
		if strings.HasSuffix(path, "_gen.go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil {
				if bindingPattern.MatchString(f.Name.Name) && !known[f.Name.Name] {
					return nil, fmt.Errorf("%s: %s is named like a binding, but api/ has no such function", path, f.Name.Name)
				}
				s.functions[f.Name.Name] = signatureOf(f.Type)
			}
		}
	}
	return s, nil
}

func signatureOf(f *ast.FuncType) *signature {
	results := fieldTypes(f.Results)
	s := &signature{params: fieldTypes(f.Params), results: len(results)}
	if s.results > 0 && results[s.results-1] == "error" {
		s.results--
		s.fails = true
	}
	return s
}

func fieldTypes(list *ast.FieldList) (names []string) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		for range max(1, len(field.Names)) {
			names = append(names, types.ExprString(field.Type))
		}
	}
	return names
}

// bindingName returns mpiTypeCommit for MPI_Type_commit, and mpixName for MPIX_Name.
func bindingName(f *table.Function) string {
	prefix, rest, _ := strings.Cut(f.Name, "_")
	return strings.ToLower(prefix) + camel(rest)
}

// binding returns nil if the function has none.
func (s *source) binding(f *table.Function) *signature { return s.functions[bindingName(f)] }

// A role is one of the jobs for which a kind may have a converter. The converter is a function
// named after the kind, or else a method of the variable that the kind names.
type role struct {
	function, method string
	signature        // of the method
}

var (
	argRole   = role{"%sArg", "arg", signature{[]string{"word"}, 1, true}}
	fastRole  = role{"%sFast", "findFast", signature{[]string{"word"}, 1, false}}
	refRole   = role{"%sRef", "ref", signature{[]string{"word"}, 1, false}}
	arrayRole = role{"%sArray", "array", signature{[]string{"word", "length"}, 1, false}}
	outRole   = role{"%sOut", "out", signature{[]string{"word", "value"}, 0, true}}
	ownRole   = role{"%sOwned", "owned", signature{[]string{"word"}, 1, true}}
	freeRole  = role{"%sFree", "free", signature{[]string{"word"}, 0, false}}
)

func (s *source) converter(stem string, r role) (string, *signature) {
	name := fmt.Sprintf(r.function, stem)
	if found := s.functions[name]; found != nil {
		return name, found
	}
	return stem + "." + r.method, &r.signature
}
