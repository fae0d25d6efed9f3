package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// What check.h prints.
const (
	verdictLine   = "checks passed\n"
	failurePrefix = "FAILED "
)

var finding = regexp.MustCompile(`(?m)^(mpiexec|gompi): (spawned job \d+: )?(error|warning): `)

// launch makes one run in an empty folder. It returns why the run failed, with what it printed.
func launch(ctx context.Context, mpiexec []string, binary string, p *program, r run) (time.Duration, error) {
	dir, err := os.MkdirTemp("", "conformance-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	start := time.Now()
	words := slices.Concat(mpiexec, p.launch, []string{"-n", strconv.Itoa(r.ranks), binary}, p.args)
	timeout := p.timeout
	if slices.Contains(r.env, checkSetting) {
		timeout *= checkSlowdown
	}
	result, err := execute(ctx, words, dir, r.env, timeout)
	if err == nil {
		err = judge(p, r, result)
	}
	if err != nil && slices.Contains(r.env, stressSetting) {
		err = fmt.Errorf("%w; if it passes in the direct mode, an object was held only by a frame behind the direct door: see docs/doors.md", err)
	}
	if err != nil {
		err = fmt.Errorf("%w\n%s\n%s%s", err, strings.Join(slices.Concat(r.env, words), " "),
			result.stderr, strings.ReplaceAll(result.stdout, verdictLine, ""))
	}
	return time.Since(start), err
}

func judge(p *program, r run, result outcome) error {
	verdicts := strings.Count(result.stdout, verdictLine)
	switch {
	case strings.Contains("\n"+result.stderr, "\n"+failurePrefix):
		return errors.New("a check failed")
	case slices.Contains(r.env, checkSetting) && finding.MatchString(result.stderr):
		return errors.New("--check was not silent")
	case p.exit == anyFailure && result.status == 0:
		return errors.New("exit status 0, want a failure")
	case p.exit != anyFailure && result.status != p.exit:
		return fmt.Errorf("exit status %d, want %d", result.status, p.exit)
	case p.checked && verdicts < r.ranks:
		return fmt.Errorf("only %d of %d ranks finished their checks", verdicts, r.ranks)
	case p.expected != nil && result.stdout != string(p.expected):
		return firstDifference(result.stdout, string(p.expected))
	}
	for _, text := range p.output {
		if !strings.Contains(result.stdout, text) && !strings.Contains(result.stderr, text) {
			return fmt.Errorf("the output lacks %q", text)
		}
	}
	return nil
}

// firstDifference describes two texts that differ.
func firstDifference(got, want string) error {
	gotLines, wantLines := append(strings.SplitAfter(got, "\n"), ""), append(strings.SplitAfter(want, "\n"), "")
	line := 0
	for gotLines[line] == wantLines[line] {
		line++
	}
	return fmt.Errorf("line %d of the output is %q, want %q", line+1, gotLines[line], wantLines[line])
}
