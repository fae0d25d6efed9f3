package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync/atomic"
)

// An application is a program that Debian built for its Open MPI.
type application struct {
	name     string
	packages string
	command  []string
	// prepare writes the input into the directory where the job will run.
	prepare func(b *bench, directory string, ranks int) error
	// figures reads a finished job's times. Reading a figure that is missing makes the run fail.
	figures func(r *report) []figure
}

type figure struct {
	name        string
	nanoseconds float64
}

const (
	lammpsExamples = "/usr/share/lammps/examples/"
	cavityExample  = "/usr/share/doc/openfoam-examples/examples/incompressible/icoFoam/cavity/cavity"
	hpccExample    = "/usr/share/doc/hpcc/examples/_hpccinf.txt"
)

var applications = []application{
	lammps("flow.couette", "flow/in.flow.couette", 20000),
	lammps("melt", "melt/in.melt", 500),
	{"OpenFOAM cavity", "openfoam openfoam-examples", []string{"icoFoam", "-parallel"}, prepareCavity, cavityFigures},
	{"HPC Challenge", "hpcc", []string{"hpcc"}, prepareHPCC, hpccFigures},
}

// applicationSettings keep a rank to one thread, and lead OpenFOAM to its own files.
var applicationSettings = []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "WM_PROJECT_DIR=/usr/share/openfoam"}

// edit copies a file, with each pattern replaced by the text that follows it.
func edit(from, to string, changes ...string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	for change := range slices.Chunk(changes, 2) {
		pattern := regexp.MustCompile("(?m)" + change[0])
		if !pattern.Match(text) {
			return fmt.Errorf("%s has nothing like %s", from, change[0])
		}
		text = pattern.ReplaceAllLiteral(text, []byte(change[1]))
	}
	return os.WriteFile(to, text, 0o666)
}

// lammps runs a shipped example for more steps.
func lammps(name, input string, steps int) application {
	return application{"LAMMPS " + name, "lammps lammps-examples", []string{"lmp", "-log", "none", "-in", "input"},
		func(_ *bench, directory string, _ int) error {
			return edit(lammpsExamples+input, filepath.Join(directory, "input"), `^run\s+\d+`, fmt.Sprint("run ", steps))
		},
		func(r *report) []figure {
			mean := func(section string) float64 { return r.number(section + ` *\| *\S+ *\| *`) }
			return []figure{{"its loop", 1e9 * r.number("Loop time of ")}, {"computing: pairs and neighbours", 1e9 * (mean("Pair") + mean("Neigh"))}}
		}}
}

// prepareCavity refines the tutorial's mesh to 60 by 60 cells, for 150 steps that write no fields.
func prepareCavity(b *bench, directory string, ranks int) error {
	if err := os.CopyFS(directory, os.DirFS(cavityExample)); err != nil {
		return err
	}
	mesh, control := filepath.Join(directory, "system/blockMeshDict"), filepath.Join(directory, "system/controlDict")
	if err := edit(mesh, mesh, `\(20 20 1\)`, "(60 60 1)"); err != nil {
		return err
	}
	if err := edit(control, control, `^deltaT.*`, "deltaT 0.001;", `^endTime.*`, "endTime 0.15;", `^writeInterval.*`, "writeInterval 1000;"); err != nil {
		return err
	}
	decomposition := fmt.Sprintf(`FoamFile { version 2.0; format ascii; class dictionary; object decomposeParDict; }
numberOfSubdomains %d; method simple; simpleCoeffs { n (%d 2 1); delta 0.001; }
`, ranks, ranks/2)
	if err := os.WriteFile(filepath.Join(directory, "system/decomposeParDict"), []byte(decomposition), 0o666); err != nil {
		return err
	}
	for _, tool := range []string{"blockMesh", "decomposePar"} {
		cmd := command(b.ctx, append(slices.Clone(applicationSettings), tool))
		cmd.Dir = directory
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", tool, err, output)
		}
	}
	return nil
}

// cavityFigures goes by when lines arrive, because the solver's own wall clock counts whole seconds.
func cavityFigures(r *report) []figure {
	return []figure{{"its loop", float64(r.arrival("End").Sub(r.arrival("Starting time loop")))}}
}

// prepareHPCC gives more than two ranks a smaller problem: where they share CPUs, RandomAccess would
// take Open MPI a minute.
func prepareHPCC(_ *bench, directory string, ranks int) error {
	order := "1500 Ns"
	if ranks > 2 {
		order = "1000 Ns"
	}
	return edit(hpccExample, filepath.Join(directory, "hpccinf.txt"), `^\d+ +Ns$`, order, `^\d+ +Ps$`, fmt.Sprint(ranks/2, " Ps"))
}

// hpccFigures turns rates into times. In the Star tests every rank works alone.
func hpccFigures(r *report) []figure {
	r.takeFile("hpccoutf.txt")
	r.number("Success=1\n(?s:.*)^CommWorldProcs=")
	transform := func(points, gigaflops string) float64 {
		n := r.number(points)
		return 5 * n * math.Log2(n) / r.number(gigaflops)
	}
	return []figure{
		{"FFT", transform("MPIFFT_N=", "MPIFFT_Gflops=")},
		{"PTRANS", 1e9 * r.number("PTRANS_time=")},
		{"RandomAccess, an update", 1 / r.number("MPIRandomAccess_GUPs=")},
		{"computing: StarFFT", transform("FFT_N=", "StarFFT_Gflops=")},
		{"computing: StarRandomAccess, an update", 1 / r.number("StarRandomAccess_GUPs=")},
	}
}

// applications times each program on gompi and on its own MPI in turn.
func (b *bench) applications(ranks int) error {
	return b.compareApplications(fmt.Sprintf("Applications, %d ranks, without start-up", ranks), applications, ranks, true)
}

// busyApplications shares the CPUs with threads that never wait, as a compiler's do. It leaves out
// HPC Challenge, which takes minutes there.
func (b *bench) busyApplications() error {
	const loops = 2
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + loops))
	var stop atomic.Bool
	defer stop.Store(true)
	for range loops {
		go func() {
			for !stop.Load() { //nolint:revive // being busy is its purpose
			}
		}()
	}
	return b.compareApplications("Applications, 2 ranks, beside 2 busy loops", applications[:len(applications)-1], 2, false)
}

func (b *bench) compareApplications(title string, chosen []application, ranks int, memory bool) error {
	if ranks%2 != 0 {
		return fmt.Errorf("the programs need an even number of ranks, not %d", ranks)
	}
	libraries := able(slices.Concat(b.libraries[:1], []*library{debianOpenMPI()}, b.launchers), ranks)
	b.comparison(title, libraries)
	for _, a := range chosen {
		if !b.only.MatchString(a.name) {
			continue
		}
		if _, err := exec.LookPath(a.command[0]); err != nil {
			return fmt.Errorf("%w; install Debian's %s", err, a.packages)
		}
		if err := b.compareApplication(a, libraries, ranks, memory); err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
	}
	return nil
}

// compareApplication measures memory in a run of its own, since looking at it slows a job.
func (b *bench) compareApplication(a application, libraries []*library, ranks int, memory bool) error {
	directory, err := os.MkdirTemp(b.scratch, "application")
	if err != nil {
		return err
	}
	if err := a.prepare(b, directory, ranks); err != nil {
		return fmt.Errorf("%w; it needs Debian's %s", err, a.packages)
	}
	var labels []string
	times, peak, largest := map[string]result{}, make(result, len(libraries)), make(result, len(libraries))
	for round := range 1 + b.runs {
		if round == 0 && !memory {
			continue
		}
		for i := range libraries {
			i = (i + round) % len(libraries)
			figures, use, err := b.runApplication(a, libraries[i], directory, ranks, round == 0)
			if err != nil {
				return fmt.Errorf("on %s: %w", libraries[i].name, err)
			}
			if round == 0 {
				if i == 0 && !use.gompi {
					return errors.New("the ranks did not load gompi; build its Open MPI ABI")
				}
				peak[i], largest[i] = series{use.proportional}, series{use.largestResident}
				continue
			}
			for _, f := range figures {
				if times[f.name] == nil {
					labels, times[f.name] = append(labels, f.name), make(result, len(libraries))
				}
				times[f.name][i] = append(times[f.name][i], f.nanoseconds)
			}
		}
	}
	for _, label := range labels {
		b.compare(a.name+", "+label, times[label], timeText)
	}
	if memory {
		b.compare(a.name+", peak memory of all ranks (PSS)", peak, sizeText)
		b.compare(a.name+", peak memory of the largest (RSS)", largest, sizeText)
	}
	return nil
}
