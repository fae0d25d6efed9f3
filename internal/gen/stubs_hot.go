package main

import (
	"strings"

	"gompi/internal/gen/table"
)

// writeHot writes the stub that a hot function's calls come to first. It takes the common arguments
// on a fast path, by code that is inlined, and leaves any other call to the full stub. With no calls in
// between, the arguments stay in registers all the way to the binding.
func (s *stub) writeHot() error {
	s.scope = ""
	giveUp := "return " + fullStubName(s.Function) + "(f)"
	s.line("\nfunc %s(f *frame) (err error) {", stubName(s.Function))
	s.line("if process.Phase != api.Running {\n%s\n}", giveUp)
	for _, p := range s.inOrder() {
		if !s.convertFast(p, giveUp) {
			s.convert(p)
		}
	}
	if err := s.call(); err != nil {
		return err
	}
	s.line("}")
	return nil
}

// convertFast writes the conversion of an argument whose kind has a fast path, and reports whether it has.
func (s *stub) convertFast(p *table.Param, giveUp string) bool {
	stem := p.Kind.Go
	if p.Mode != table.In || p.Array {
		return false
	}
	_, written := s.source.functions[stem+"Fast"]
	if _, special := s.source.functions[stem+"Arg"]; !written && (special || !strings.HasPrefix(p.Kind.C, "MPI_")) {
		return false
	}
	if call, _ := s.invoke(stem, fastRole, p, s.scope); written {
		s.line("%s, ok := %s\nif !ok {\n%s\n}", variable(p), call, giveUp)
	} else {
		s.line("%s := %s\nif %[1]s == nil {\n%[3]s\n}", variable(p), call, giveUp)
	}
	s.noteScope(p)
	return true
}
