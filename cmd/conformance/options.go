package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const usage = `Usage: conformance [flags] [topic | topic/name ...]

Runs the MPI conformance suite, or the programs whose names start with the arguments.

`

type options struct {
	dir      string
	filters  []string
	mpicc    []string
	mpiexec  []string
	flags    []string
	gompi    bool // The programs run on gompi.
	ownTopic bool // They are also compiled for it, so the tests of its own behaviour apply.
	ranks    []int
	modes    []mode
	quick    bool
	repeat   int
	jobs     int
	verbose  bool
}

func parseOptions(arguments []string, help io.Writer) (*options, error) {
	o := &options{}
	set := flag.NewFlagSet("conformance", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&o.dir, "dir", "tests/c", "the `folder` of C programs")
	build := set.String("build", "build", "gompi's build `tree`")
	mpicc := set.String("mpicc", "", "the compiler `command` (default: gompi's)")
	mpiexec := set.String("mpiexec", "", "the launcher `command`, with its flags (default: gompi's)")
	flags := set.String("flags", "", "more compiler and linker `flags`")
	ranks := set.String("ranks", "", "the rank `counts` to try, such as 2,4 (default 1,2,3,8)")
	modes := set.String("modes", "", "gompi's `modes`, from direct,cgo,hosts,check,gc (default: the first three under gompi's launcher)")
	set.BoolVar(&o.quick, "quick", false, "try one rank count, and leave out the cgo mode and heavy programs")
	set.IntVar(&o.repeat, "repeat", 1, "make each run `n` times")
	set.IntVar(&o.jobs, "jobs", runtime.GOMAXPROCS(0), "work on `n` programs at once")
	set.BoolVar(&o.verbose, "v", false, "list the runs that pass too")

	// Flags may follow names.
	for {
		if err := set.Parse(arguments); err != nil {
			if errors.Is(err, flag.ErrHelp) {
				_, _ = io.WriteString(help, usage)
				set.SetOutput(help)
				set.PrintDefaults()
			}
			return nil, err
		}
		if set.NArg() == 0 {
			break
		}
		o.filters, arguments = append(o.filters, set.Arg(0)), set.Args()[1:]
	}
	if o.repeat < 1 || o.jobs < 1 {
		return nil, errors.New("-repeat and -jobs must be at least 1")
	}

	o.gompi = *mpiexec == ""
	o.ownTopic = o.gompi && *mpicc == ""
	o.flags = strings.Fields(*flags)
	var problems [4]error
	o.mpicc, problems[0] = command(*mpicc, filepath.Join(*build, "bin", "mpicc"))
	o.mpiexec, problems[1] = command(*mpiexec, filepath.Join(*build, "bin", "mpiexec"))
	o.ranks, problems[2] = parseCounts(*ranks)
	o.modes, problems[3] = chooseModes(*modes, o)
	return o, errors.Join(problems[:]...)
}

// command splits a command line into words. Its program gets an absolute path, since every run has
// a working directory of its own.
func command(line, fallback string) ([]string, error) {
	words := strings.Fields(line)
	if len(words) == 0 {
		words = []string{fallback}
	}
	path, err := absoluteProgram(words[0])
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: build gompi with ./build.sh, or name another MPI with -mpicc and -mpiexec", words[0])
	}
	words[0] = path
	return words, nil
}

func absoluteProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
