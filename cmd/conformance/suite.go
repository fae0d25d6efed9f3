package main

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// A suite compiles programs, runs them and reports on them.
type suite struct {
	*options
	compiler *compiler
	report   *report
	// machine lets one job run at a time under MPIs whose ranks spin while they wait.
	machine sync.Mutex
}

// test compiles one program and makes each of its runs.
func (s *suite) test(ctx context.Context, p *program) {
	if lack := s.compiler.lacks(p); lack != "" {
		s.report.skip(p, lack)
		return
	}
	if s.quick && p.once != "" && !slices.Contains(s.filters, p.name) {
		s.report.skip(p, "not part of a quick run: "+p.once)
		return
	}
	runs := plan(p, s.options)
	if len(runs) == 0 {
		s.report.skip(p, "not for --check: "+p.unchecked)
		return
	}
	binary, err := s.compiler.compile(ctx, p)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		s.report.record(p, "compiling", 0, err)
		return
	}
	if !s.gompi {
		s.machine.Lock()
		defer s.machine.Unlock()
	}
	for _, r := range runs {
		for range s.repeat {
			took, err := launch(ctx, s.mpiexec, binary, p, r)
			if ctx.Err() != nil {
				return
			}
			s.report.record(p, r.String(), took, err)
			if errors.Is(err, errTimeout) {
				return // Its other runs would most likely wait as long.
			}
		}
	}
}
