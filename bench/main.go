package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/cpuid/v2"

	"gompi/shmem/topology"
)

// A bench is one run of the benchmark.
type bench struct {
	ctx        context.Context
	out        io.Writer
	libraries  []*library // gompi is the first
	launchers  []*library // further ways to run the applications
	prefix     string
	page       string
	runs       int
	scratch    string
	plots      string
	only       *regexp.Regexp
	rounds     int
	turn       time.Duration
	ranks      int
	ranksGiven bool
	scalePeers bool
	seed       uint64
	cases      int
	named      []string // cases to run instead of drawn ones
}

type part struct {
	name, about string
	run         func(*bench) error
}

func onPair(run func(*bench, int) error) func(*bench) error {
	return func(b *bench) error { return run(b, 2) }
}

func onGroup(run func(*bench, int) error) func(*bench) error {
	return func(b *bench) error { return run(b, b.ranks) }
}

var parts = []part{
	{"compile", "nothing but what every part begins with; the programs are kept in PREFIX/bench", func(*bench) error { return nil }},
	{"pair", "common operations on 2 ranks", onPair((*bench).operations)},
	{"group", "those that involve every rank, on -ranks ranks", onGroup((*bench).operations)},
	{"patterns", "halos, transposes, solvers, task farms and migrations on 2 ranks", onPair((*bench).patterns)},
	{"group-patterns", "the same on -ranks ranks", onGroup((*bench).patterns)},
	{"random", "the worst leads among -cases cases drawn from -seed, on 2 ranks", onPair((*bench).random)},
	{"group-random", "the same on -ranks ranks", onGroup((*bench).random)},
	{"applications", "LAMMPS, OpenFOAM and HPC Challenge on 2 ranks, beside the Open MPI that they were built for", onPair((*bench).applications)},
	{"group-applications", "the same on -ranks ranks", onGroup((*bench).applications)},
	{"busy-applications", "the same on 2 ranks, beside 2 busy loops", (*bench).busyApplications},
	{"latency", "8 bytes against a bare cache line, and under MPI_THREAD_MULTIPLE", (*bench).latency},
	{"go", "package mpi beside C, and beside Go that calls Open MPI through cgo", (*bench).golang},
	{"profiling", "what --profile adds to short calls", (*bench).profiling},
	{"footprint", "start-up, memory, and the CPU that a blocked rank takes", (*bench).footprint},
	{"threads", "message rates from a second thread and from two threads a rank", (*bench).threads},
	{"scale", "25 and 250 ranks: start-up, shared memory, latency among idle ranks", (*bench).scale},
	{"cores", "collectives on 2, 4, 8 and so on up to all cores, as a report with plots", (*bench).cores},
	{"sweep", "0 bytes to 64 MiB, with cliffs and plots", (*bench).sweep},
	{"files", "collective writes and reads of a 256 MiB matrix", (*bench).files},
	{"flush", "MPIX_Win_all_flush_all against a flush and a barrier", (*bench).flush},
}

func usage() {
	out := flag.CommandLine.Output()
	fmt.Fprint(out, "Usage: go run ./bench [FLAG...] [PART...]\n\nParts (default: all):\n")
	for _, p := range parts {
		fmt.Fprintf(out, "  %-18s %s\n", p.name, p.about)
	}
	fmt.Fprint(out, "\n", caseOptions, `
Debian's MPICH and Open MPI are found by themselves, and -openmpi and -intel add installations of those
two. Name any other library like this; a command is split at spaces, and may begin with VARIABLE=value:

  -peer 'Intel MPI' -cc mpiicx -launch 'I_MPI_FABRICS=shm mpiexec.hydra'

Flags:
`)
	flag.PrintDefaults()
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	b := &bench{out: os.Stdout}
	var named peerFlags
	named.declare(flag.CommandLine)
	flag.StringVar(&b.prefix, "prefix", "build", "the `directory` that holds gompi's bin/mpicc and bin/mpiexec")
	debian := flag.Bool("debian", true, "look for Debian's MPICH and Open MPI")
	only := flag.String("only", "", "run only cases that match this `regexp`")
	flag.StringVar(&b.plots, "plots", "build/plots", "the `directory` for the plots of sweep and cores")
	flag.IntVar(&b.rounds, "rounds", 9, "turns of each library at each case; slow cases take half as many")
	flag.DurationVar(&b.turn, "turn", 8*time.Millisecond, "the length of a turn")
	flag.IntVar(&b.ranks, "ranks", 8, "the ranks of flush and of the parts named group, from 2 to 256; if given, also the most that cores runs")
	flag.BoolVar(&b.scalePeers, "scale-peers", false, "run the peers in the part scale too, which can take gigabytes and minutes")
	flag.Uint64Var(&b.seed, "seed", rand.Uint64N(1e6), "the `number` from which random draws its cases; a new one each time")
	flag.IntVar(&b.cases, "cases", 60, "how many cases random draws")
	flag.Func("case", "have random run the case of this `name`, and draw none; may be repeated", func(name string) error {
		if b.named = append(b.named, name); !caseName.MatchString(name) {
			return errors.New("a case is a call and its options, such as bcast,bytes=100")
		}
		return nil
	})
	flag.IntVar(&b.runs, "runs", 1, "timed runs of each application on each library, after the one that measures its memory")
	flag.StringVar(&b.page, "page", "", "also put each part's output in this Markdown `file`, between <!-- bench PART --> and <!-- end -->;\n"+
		"the default parts are then those that it marks")
	flag.Usage = usage
	flag.Parse()
	flag.Visit(func(f *flag.Flag) { b.ranksGiven = b.ranksGiven || f.Name == "ranks" })
	if b.rounds < 1 || b.runs < 1 || b.cases < 1 || b.turn <= 0 || b.ranks < 2 || b.ranks > 256 {
		return errors.New("-rounds, -runs, -cases and -turn must be positive, and -ranks from 2 to 256")
	}
	if b.only, err = regexp.Compile(*only); err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	names := flag.Args()
	if b.page != "" && len(names) == 0 {
		if names, err = markedParts(b.page); len(names) == 0 {
			return cmp.Or(err, fmt.Errorf("%s has no <!-- bench PART -->", b.page))
		}
	}
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if err := b.findLibraries(*debian, named); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "gompi-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b.ctx = ctx
	return b.runParts(chosen)
}

func choose(names []string) (chosen []part, err error) {
	if len(names) == 0 {
		return parts, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(parts, func(p part) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no part %q; flags come first, and -help lists the parts", name)
		}
		chosen = append(chosen, parts[i])
	}
	return chosen, nil
}

func (b *bench) runParts(chosen []part) error {
	if err := b.compile(); err != nil {
		return err
	}
	load, _, _ := strings.Cut(topology.System("/proc/loadavg"), " ")
	fmt.Fprintf(b.out, "%s, CPUs %s, Linux %s, load %s. Figures are medians.\n",
		cpuid.CPU.BrandName, topology.Allowed(), topology.System("/proc/sys/kernel/osrelease"), load)
	fmt.Fprintln(b.out, "A lead is the best peer's figure over gompi's, taken round by round.")
	var faults []error
	for _, p := range chosen {
		start := time.Now()
		if err := b.runPart(p); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", p.name, err))
		}
		if b.ctx.Err() != nil {
			return errors.Join(append(faults, b.ctx.Err())...)
		}
		fmt.Fprintf(os.Stderr, "bench: %s took %.0f s\n", p.name, time.Since(start).Seconds())
	}
	return errors.Join(faults...)
}

func (b *bench) runPart(p part) error {
	var output bytes.Buffer
	b.out = io.MultiWriter(os.Stdout, &output)
	if err := p.run(b); err != nil || b.page == "" {
		return err
	}
	fmt.Fprintf(&output, "\nMeasured on %d CPUs of an %s.", len(topology.Allowed()), cpuid.CPU.BrandName)
	return rewrite(b.page, p.name, output.Bytes())
}

// fewRounds is for cases whose one run is far longer than a turn, and for the sweep's many cases.
func (b *bench) fewRounds() int { return (b.rounds + 1) / 2 }
