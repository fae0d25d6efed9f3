package launch

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gompi/diag"
	"gompi/diag/symbols"
	"gompi/internal/settings"
	"gompi/internal/tree"
)

// findings is what --check has gathered.
type findings struct {
	seen                         map[string]bool // by identity
	errors, warnings, suppressed int
	judge                        func(*diag.BufferUse) *diag.Finding
}

// A suppression hides the findings in whose reports all its patterns occur. As JSON it is their texts.
type suppression []*regexp.Regexp

func checkFlags() []flag {
	check := func(p *parser, _ string) error { return addVariable(&p.env, "GOMPI_CHECK=1") }
	return []flag{
		{"--check", "", "look for bugs in the program's use of MPI", check},
		{"--check-buffering", "", "the same, but let standard sends be buffered", func(p *parser, _ string) error {
			return cmp.Or(check(p, ""), addVariable(&p.env, "GOMPI_CHECK_BUFFERING=1"))
		}},
		{"--suppressions", "FILE", "check, and hide the findings that FILE describes", func(p *parser, path string) error {
			return cmp.Or(check(p, ""), readLines(path, func(line string) error {
				s, err := parseSuppression(line)
				p.suppressions = append(p.suppressions, s)
				return err
			}))
		}},
	}
}

// parseSuppression reads patterns that are joined by &&. In a pattern, * stands for any text within a line.
func parseSuppression(line string) (s suppression, err error) {
	for pattern := range strings.SplitSeq(line, "&&") {
		if pattern = strings.TrimSpace(pattern); pattern == "" {
			return nil, errors.New("a pattern is empty; && must stand between two")
		}
		compiled, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"))
		if err != nil {
			return nil, errors.New("the line is not UTF-8 text")
		}
		s = append(s, compiled)
	}
	return s, nil
}

// hides looks in a finding's lines, and in the paths of the modules on its stacks.
func (s suppression) hides(f *diag.Finding, lines []string) bool {
	report := strings.Join(lines, "\n")
	for _, deed := range f.Deeds {
		for _, frame := range deed.Site.Frames() {
			report += "\n" + frame.Module
		}
	}
	return !slices.ContainsFunc(s, func(pattern *regexp.Regexp) bool { return !pattern.MatchString(report) })
}

// trackHeap preloads heap/heap.c into a program that is checked. A sanitizer has its own record of the heap.
func (c *command) trackHeap(t tree.Tree) {
	library := filepath.Join(t.Lib(), "libgompi_heap.so")
	if s, _ := settings.Load(c.env.get); !s.Check || !exists(library) || c.executable.need("libasan.", "libtsan.", "liblsan.") != "" {
		return
	}
	if strings.ContainsAny(library, " :") { // which LD_PRELOAD cannot hold; the folder is on LD_LIBRARY_PATH
		library = filepath.Base(library)
	}
	c.env = c.env.with("LD_PRELOAD=" + strings.TrimSpace(c.env.get("LD_PRELOAD")+" "+library))
	c.env = c.env.withFirst("ASAN_OPTIONS", "verify_asan_link_order=0") // for a program that a script starts
}

func (r *rank) usedBuffer(use *diag.BufferUse) {
	l := r.launcher
	if l.judge == nil {
		l.judge = symbols.BufferJudge()
	}
	if f := l.judge(use); f != nil {
		r.found(f)
	}
}

func (r *rank) found(f *diag.Finding) {
	l := r.launcher
	if l.ended || l.seen[f.Identity()] {
		return
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[f.Identity()] = true
	lines := f.Lines(l.siteNamer())
	if f.Severity != diag.Fatal && slices.ContainsFunc(l.suppressions, func(s suppression) bool { return s.hides(f, lines) }) {
		l.suppressed++
		return
	}
	sayLines(r.job.prefix()+lines[0], lines[1:])
	if f.Severity == diag.Warning {
		l.warnings++
	} else {
		l.errors++
	}
	if f.Severity == diag.Fatal {
		l.failSilently(statusFailed)
	}
}

// sumUpFindings is called when every job has ended.
func (l *launcher) sumUpFindings() {
	if l.errors+l.warnings > 0 && !l.ended {
		say("--check found %s and %s", diag.Count(l.errors, "error"), diag.Count(l.warnings, "warning"))
	}
	if l.suppressed > 0 && !l.ended {
		say("--check suppressed %s", diag.Count(l.suppressed, "finding"))
	}
	if l.errors > 0 && !l.blamed {
		l.status = statusFailed
	}
}
