package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"gompi/internal/spelling"
	"gompi/pmi"
	"gompi/shmem/topology"
)

// maxRanks bounds a job. A million ranks can be handed to another launcher.
const maxRanks = 1 << 20

// options is a parsed command line.
type options struct {
	programs []pmi.Program // a Count of 0 was not given
	env      []string      // for every program

	hosts   []host
	perHost int

	binding        binding
	cpus           topology.Set // nil for all that are allowed
	reportBindings bool

	stdin        int // the rank that reads it, or -1
	tagOutput    bool
	timeout      time.Duration
	universeSize int

	profilePath, tracePath string // empty unless they are asked for

	help, version, quiet bool
	notes                []string // about flags that have no effect
}

// A parser fills options. Flags that belong to one program go to program.
type parser struct {
	options
	program  pmi.Program
	args     []string // not yet read
	included bool     // a file of programs has been read
}

func parse(args []string, getenv func(string) string) (*options, error) {
	p := &parser{args: args}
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
		if err := p.readFlags(); err != nil || p.help || p.version {
			return &p.options, err
		}
		p.program.Args, p.args, more = cut(p.args, ":")
		if len(p.program.Args) == 0 {
			return nil, errors.New("no program to run; try mpiexec -n 4 ./program, or mpiexec --help")
		}
		p.programs = append(p.programs, p.program)
		p.program = pmi.Program{}
	}
	return &p.options, nil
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

	var idle noEffect
	if err := f.apply(p, value); errors.As(err, &idle) {
		p.note(strings.TrimSpace(spelt+" "+value), idle)
	} else if err != nil {
		return fmt.Errorf("%s: %w", spelt, err)
	}
	return nil
}

func findFlag(spelt string) (flag, error) {
	var known []string
	for _, f := range slices.Concat(ownFlags(), vendorFlags()) {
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
	p.notes = append(p.notes, fmt.Sprintf("%s has no effect: %s", words, why))
}

func parseCount(text string, into *int) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxRanks {
		return fmt.Errorf("%q is not a whole number from 1 to %d", text, maxRanks)
	}
	*into = n
	return nil
}

// readLines returns the words on each line of a file that has any, leaving out # comments.
func readLines(path string) ([][]string, error) {
	text, err := readSmallFile(path)
	if err != nil {
		return nil, err
	}
	var lines [][]string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines, nil
}

func readSmallFile(path string) (string, error) {
	const limit = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if len(text) > limit {
		return "", fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	return string(text), err
}

// settleCounts gives a count to each program that has none, and returns the size of the job. A lone
// program fills the hosts' slots, or else the cores; one of several runs once.
func (o *options) settleCounts(cores int) (size int, err error) {
	for i := range o.programs {
		p := &o.programs[i]
		if p.Count == 0 && len(o.programs) == 1 {
			p.Count = cmp.Or(o.perHost*max(len(o.hosts), 1), slots(o.hosts), cores)
		}
		p.Count = max(p.Count, 1)
		size += p.Count
	}
	if size > maxRanks {
		return 0, fmt.Errorf("the job has %d ranks; the most is %d", size, maxRanks)
	}
	if o.stdin >= size {
		return 0, fmt.Errorf("--stdin names rank %d, but the last rank is %d", o.stdin, size-1)
	}
	return size, nil
}
