package launch

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gompi/internal/settings"
)

// A flag is one entry of the command line's grammar and of --help.
type flag struct {
	names  string                              // ours first, then other launchers' spellings
	values string                              // a word for each value that follows
	help   string                              // empty to leave the flag out of --help
	apply  func(p *parser, value string) error // two values arrive joined by =
}

// nameAndValue is two values that may also be given as one, NAME=VALUE.
const nameAndValue = "NAME VALUE"

func ownFlags() []flag {
	return slices.Concat([]flag{
		{"-n -np -c", "N", "run N ranks of the program (default: one for each core)",
			func(p *parser, v string) error { return parseCount(v, &p.program.Count) }},
		{"-wdir -wd", "DIR", "run the program in DIR",
			func(p *parser, v string) error { p.program.Dir = v; return nil }},
		{"-path", "DIRS", "look for the program in DIRS before PATH",
			func(p *parser, v string) error { p.program.Path = v; return nil }},
		{"-env", nameAndValue, "set a variable for the program",
			func(p *parser, v string) error { return addVariable(&p.program.Env, v) }},
		{"-initial-errhandler", "NAME", "start the program with this error handler, such as mpi_errors_return",
			setting("INITIAL_ERRHANDLER")},
		{"-memory-alloc-kinds", "LIST", "ask for these kinds of memory for the program", setting("MEMORY_ALLOC_KINDS")},
		{"-genv", nameAndValue, "set a variable for every program",
			func(p *parser, v string) error { return addVariable(&p.env, v) }},
		{"-x", "NAME[=VALUE]", "the same; ranks inherit all variables in any case",
			func(p *parser, v string) error { return addVariable(&p.env, v) }},
		{"-configfile --app", "FILE", "read the programs and their flags from FILE, one on each line", (*parser).include},
	}, placementFlags(), streamFlags(), []flag{
		{"--timeout", "SECONDS", "end the job after this long, with status 124", (*parser).setTimeout},
		{"--host -hosts -H -hostlist", "HOST[:N],...", "run on these hosts, through Slurm or Hydra", (*parser).addHostList},
		{"--hostfile -machinefile -f -machine --default-hostfile", "FILE", "the same, with one host on each line of FILE", (*parser).addHostFile},
		{"-ppn -N --npernode -perhost -grr", "N", "run N ranks on each host",
			func(p *parser, v string) error { return parseCount(v, &p.perHost) }},
		{"--universe-size -usize", "N", "set MPI_UNIVERSE_SIZE (default: the CPUs, or the ranks if more)",
			func(p *parser, v string) error { return parseCount(v, &p.universeSize) }},
	}, toleranceFlags(), checkFlags(), diagnosisFlags(), []flag{
		{"--describe", "PID", "print what the job of a rank, or of a launcher, is waiting for",
			func(p *parser, v string) error { p.describe = v; return nil }},
		{"--quiet -q", "", "say nothing about flags that have no effect",
			func(p *parser, _ string) error { p.quiet = true; return nil }},
		{"--version -V -info", "", "print the version",
			func(p *parser, _ string) error { p.version = true; return nil }},
		{"--help -h", "", "print this text",
			func(p *parser, _ string) error { p.help = true; return nil }},
	})
}

func allFlags() []flag { return slices.Concat(ownFlags(), vendorFlags()) }

func usage() string {
	var text strings.Builder
	text.WriteString("Usage: mpiexec [flags] program [arguments] [: [flags] program [arguments]]...\n\n" +
		"Starts an MPI job. A flag takes one dash or two.\n\n")
	for _, f := range ownFlags() {
		if f.help != "" {
			fmt.Fprintf(&text, "  %-26s %s\n", strings.Fields(f.names)[0]+" "+f.values, f.help)
		}
	}
	text.WriteString("\nThe common flags of Open MPI, MPICH and Intel MPI are accepted too. None is needed to\n" +
		"run as root, or to run more ranks than there are cores.\n")
	return text.String()
}

// setting applies a flag that stands for one of the program's settings.
func setting(name string) func(*parser, string) error {
	return func(p *parser, value string) error {
		variable, err := settings.Assignment(name, value)
		p.program.Env = append(p.program.Env, variable)
		return err
	}
}

func addVariable(env *[]string, assignment string) error {
	name, _, hasValue := strings.Cut(assignment, "=")
	if name == "" {
		return fmt.Errorf("%q does not start with a variable's name", assignment)
	}
	if hasValue {
		*env = append(*env, assignment)
	}
	return nil
}

// setTimeout takes 0 or less for no limit, as other launchers do.
func (p *parser) setTimeout(text string) error {
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(seconds) || seconds > 1e9 {
		return fmt.Errorf("%q is not a number of seconds", text)
	}
	p.timeout = time.Duration(max(seconds, 0) * float64(time.Second))
	return nil
}

// include puts a file's lines in the flag's place, joined by colons.
func (p *parser) include(path string) error {
	if p.included {
		return errors.New("only one file of programs can be given")
	}
	p.included = true
	var words []string
	err := readLines(path, func(line string) error {
		if len(words) > 0 && words[len(words)-1] != ":" {
			words = append(words, ":")
		}
		words = append(words, strings.Fields(line)...)
		return nil
	})
	p.args = append(words, p.args...)
	return err
}
