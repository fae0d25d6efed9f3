package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gompi/internal/spelling"
	"gompi/launch/placement"
	"gompi/launch/stdio"
	"gompi/pmi"
)

// maxRanks bounds a job. A million ranks can be handed to another launcher.
const maxRanks = 1 << 20

// options is a parsed command line.
type options struct {
	programs []pmi.Program // a Count of 0 was not given
	env      []string      // for every program

	hosts   []host
	perHost int

	placement      placement.Policy
	reportBindings bool
	onlyReport     bool // start nothing

	streams      stdio.Plan
	timeout      time.Duration
	universeSize int
	tolerant     bool // the job goes on when a rank fails

	suppressions           []suppression
	profilePath, tracePath string // empty unless they are asked for

	describe             string // whose jobs to describe, in place of starting one
	help, version, quiet bool
	notes                []string // about flags that have no effect
}

// A parser fills options. Flags that belong to one program go to program.
type parser struct {
	options
	program   pmi.Program
	args      []string // not yet read
	included  bool     // a file of programs has been read
	getenv    func(string) string
	rankHosts []string // from a rank file
}

func parse(args []string, getenv func(string) string) (*options, error) {
	p := &parser{args: args, getenv: getenv}
	p.streams.Readers = []int{0}
	if limit := getenv("MPIEXEC_TIMEOUT"); limit != "" {
		if err := p.setTimeout(limit); err != nil {
			return nil, fmt.Errorf("MPIEXEC_TIMEOUT: %w", err)
		}
	}
	if size := getenv("MPIEXEC_UNIVERSE_SIZE"); size != "" {
		if err := parseCount(size, &p.universeSize); err != nil {
			return nil, fmt.Errorf("MPIEXEC_UNIVERSE_SIZE: %w", err)
		}
	}
	for more := true; more; {
		if err := p.readFlags(); err != nil || p.help || p.version || p.describe != "" {
			return &p.options, err
		}
		p.program.Args, p.args, more = cut(p.args, ":")
		if len(p.program.Args) == 0 {
			return nil, errors.New("no program to run; try mpiexec -n 4 ./program, or mpiexec --help")
		}
		p.programs = append(p.programs, p.program)
		p.program = pmi.Program{}
	}
	p.readPlacementVariables()
	p.defaultResultFiles(getenv)
	err := p.settleRankHosts()
	p.noteOtherHosts()
	return &p.options, err
}

func cut(words []string, separator string) (before, after []string, found bool) {
	if i := slices.Index(words, separator); i >= 0 {
		return words[:i], words[i+1:], true
	}
	return words, nil, false
}

func (p *parser) readFlags() error {
	for len(p.args) > 0 && strings.HasPrefix(p.args[0], "-") && !p.help && !p.version {
		word := p.args[0]
		p.args = p.args[1:]
		if word == "--" {
			break
		}
		if err := p.readFlag(word); err != nil {
			return err
		}
	}
	return nil
}

// readFlag accepts one dash or two, since launchers differ, and a value after a space or an equals sign.
func (p *parser) readFlag(word string) error {
	spelt, value, attached := strings.Cut(word, "=")
	if digits := strings.TrimPrefix(strings.TrimPrefix(word, "-n"), "p"); digits != "" && strings.Trim(digits, "0123456789") == "" {
		spelt, value, attached = "-n", digits, true
	}
	f, err := findFlag(spelt)
	if err != nil {
		return err
	}
	count := len(strings.Fields(f.values))
	if attached {
		if count == 0 {
			return fmt.Errorf("%s takes no value", spelt)
		}
		p.args = append([]string{value}, p.args...)
	}
	if f.values == nameAndValue && len(p.args) > 0 && strings.Contains(p.args[0], "=") {
		count = 1
	}
	if len(p.args) < count {
		return fmt.Errorf("%s must be followed by %s", spelt, f.values)
	}
	value, p.args = strings.Join(p.args[:count], "="), p.args[count:]

	if err := p.noting(spelt, value, f.apply(p, value)); err != nil {
		return fmt.Errorf("%s: %w", spelt, err)
	}
	return nil
}

// noting turns an error that lets the job run into a note, and returns any other.
func (p *parser) noting(spelt, value string, err error) error {
	if idle, ok := errors.AsType[noEffect](err); ok {
		p.note(strings.TrimSpace(spelt+" "+value), idle)
	} else if words, ok := errors.AsType[placement.Ignored](err); ok {
		p.note(spelt+" "+strings.Join(words, ":"), "it is not offered; see --report-bindings for what the ranks get")
	} else {
		return err
	}
	return nil
}

func findFlag(spelt string) (flag, error) {
	var known []string
	for _, f := range allFlags() {
		for name := range strings.FieldsSeq(f.names) {
			if strings.TrimLeft(name, "-") == strings.TrimLeft(spelt, "-") {
				return f, nil
			}
			known = append(known, name)
		}
	}
	if nearest := spelling.Nearest(spelt, known); nearest != "" {
		return flag{}, fmt.Errorf("unknown flag %q; did you mean %s?", spelt, nearest)
	}
	return flag{}, fmt.Errorf("unknown flag %q; see mpiexec --help", spelt)
}

// A noEffect says why a flag is accepted and not honoured. The job still runs.
type noEffect string

func (n noEffect) Error() string { return string(n) }

func (p *parser) note(words string, why noEffect) {
	if note := fmt.Sprintf("%s has no effect: %s", words, why); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

func parseCount(text string, into *int) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxRanks {
		return fmt.Errorf("%q is not a whole number from 1 to %d", text, maxRanks)
	}
	*into = n
	return nil
}

// settleCounts gives a count to each program that has none, and returns the size of the job. A lone
// program fills the hosts' slots, or else the cores; one of several runs once.
func (o *options) settleCounts(cores int) (size int, err error) {
	for i := range o.programs {
		p := &o.programs[i]
		if p.Count == 0 && len(o.programs) == 1 {
			p.Count = cmp.Or(o.listedRanks(), o.perHost*max(len(o.hosts), 1), slots(o.hosts), cores)
		}
		p.Count = max(p.Count, 1)
		size += p.Count
	}
	if size > maxRanks {
		return 0, fmt.Errorf("the job has %d ranks; the most is %d", size, maxRanks)
	}
	if readers := o.streams.Readers; len(readers) > 0 && slices.Max(readers) >= max(size, 1) {
		return 0, fmt.Errorf("--stdin names rank %d, but the last rank is %d", slices.Max(readers), size-1)
	}
	return size, nil
}
