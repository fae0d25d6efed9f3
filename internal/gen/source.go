package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gompi/internal/gen/table"
)

const (
	bindingDir = "capi/binding"
	apiDir     = "core/api"
)

// A source has the signatures of the hand-written functions that stubs may call. Those of the binding
// are filed by name. Those of core/api are filed by name too, which is exported and so cannot clash.
type source struct{ functions map[string]*signature }

type signature struct {
	params  []string // their types
	results int      // not counting the error
	fails   bool     // the last result is an error
	callee  string   // how a stub names the function
}

// apiReceivers says how a stub reaches the functions of core/api, by the type of their receiver.
var apiReceivers = map[string]string{"": "api.", "*Process": "process.", "*Codes": "process.Codes."}

var bindingPattern = regexp.MustCompile(`^mpix?[A-Z]`)

func readSource(root string, declared []*table.Function) (*source, error) {
	s := &source{map[string]*signature{}}
	if err := s.read(filepath.Join(root, bindingDir), map[string]string{"": ""}); err != nil {
		return nil, err
	}
	for name := range s.functions {
		if bindingPattern.MatchString(name) && !slices.ContainsFunc(declared, func(f *table.Function) bool { return bindingName(f.Name) == name }) {
			return nil, fmt.Errorf("%s is named like a binding, but api/ has no such function", name)
		}
	}
	return s, s.read(filepath.Join(root, apiDir), apiReceivers)
}

func (s *source) read(dir string, receivers map[string]string) error {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_gen.go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				if prefix, ok := receivers[strings.Join(fieldTypes(f.Recv), "")]; ok && f.Name.IsExported() == (prefix != "") {
					s.functions[f.Name.Name] = signatureOf(f.Type, prefix+f.Name.Name)
				}
			}
		}
	}
	return nil
}

func signatureOf(f *ast.FuncType, callee string) *signature {
	results := fieldTypes(f.Results)
	s := &signature{params: fieldTypes(f.Params), results: len(results), callee: callee}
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
func bindingName(function string) string {
	prefix, rest, _ := strings.Cut(function, "_")
	return strings.ToLower(prefix) + camel(rest)
}

// binding returns what a function's stub calls: mpiName of the binding, or else Name of core/api, or else nil.
func (s *source) binding(f *table.Function) *signature {
	if f.Native {
		return nil
	}
	name := cmp.Or(f.Like, f.Name)
	return cmp.Or(s.functions[bindingName(name)], s.functions[camel(name)])
}

// A role is one of the jobs for which a kind may have a converter. The converter is a function
// named after the kind, or else a method of the variable that the kind names.
type role struct {
	function, method string
	signature        // of the method
}

var (
	argRole   = role{"%sArg", "arg", signature{[]string{"word"}, 1, true, ""}}
	fastRole  = role{"%sFast", "findFast", signature{[]string{"word"}, 1, false, ""}}
	refRole   = role{"%sRef", "ref", signature{[]string{"word"}, 1, false, ""}}
	arrayRole = role{"%sArray", "array", signature{[]string{"word", "length"}, 1, false, ""}}
	outRole   = role{"%sOut", "out", signature{[]string{"word", "value"}, 0, true, ""}}
	ownRole   = role{"%sOwned", "owned", signature{[]string{"word"}, 1, true, ""}}
	freeRole  = role{"%sFree", "free", signature{[]string{"word"}, 0, false, ""}}
)

func (s *source) converter(stem string, r role) (string, *signature) {
	name := fmt.Sprintf(r.function, stem)
	if found := s.functions[name]; found != nil {
		return name, found
	}
	return stem + "." + r.method, &r.signature
}
