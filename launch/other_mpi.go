package launch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gompi/internal/settings"
	"gompi/internal/tree"
	"gompi/shmem/topology"
)

// This file notices ranks that do not run on gompi, and says why.

// mpiLibraries start the names of the libraries that define MPI_Init.
var mpiLibraries = []string{"libmpi.so.", "libmpich.so.", "libmpi_abi.so.", "libmpi_mt.so.", "libmpi_ibm.so.",
	"libmpi_cray", "libmpi_gnu", "libmpi_intel"}

const rebuild = "rebuild it with gompi's mpicc or mpifort"

// obstacle returns why a program that asks for another MPI's library will get it, or "".
func (c *command) obstacle(t tree.Tree) string {
	e := c.executable
	library := e.need(mpiLibraries...)
	switch ours := replacement(t, library); {
	case library == "" || library == standardLibrary:
	case ours == "":
		return fmt.Sprintf("%s needs %s, which this gompi does not replace; %s", c.Args[0], library, rebuild)
	case e.privileged() && !strings.Contains(strings.Join(slices.Concat(e.rpath, e.runpath), ":"), filepath.Dir(ours)):
		return fmt.Sprintf("%s is set-user-ID or has other privileges, so it cannot be redirected from %s to gompi; "+
			"run a copy without them, or %s", c.Args[0], library, rebuild)
	}
	return ""
}

// noticeOtherMPI says, once for a job, why its ranks are not on gompi. It does nothing if there is no reason.
func (l *launcher) noticeOtherMPI(j *job, reason string) {
	if reason != "" && !j.onOtherMPI {
		j.onOtherMPI = true
		say("%s%s", j.prefix(), reason)
	}
}

// watchForOtherMPI looks at a rank's processes now and then, until some rank of its job calls MPI_Init.
// Open MPI speaks no PMI-1, so nothing else would tell of it.
func (r *rank) watchForOtherMPI(age time.Duration, scanned map[string]bool) {
	pause := min(max(age/10, 20*time.Millisecond), 250*time.Millisecond)
	r.launcher.after(pause, func() {
		if r.job.joined || r.job.onOtherMPI || r.launcher.ranks[r.pid] != r {
			return
		}
		for _, pid := range withDescendants(r.pid) {
			r.launcher.noticeOtherMPI(r.job, otherMPIOf(pid, scanned))
		}
		r.watchForOtherMPI(age+pause, scanned)
	})
}

func withDescendants(pid int) []int {
	pids := []int{pid}
	for i := 0; i < len(pids); i++ {
		for child := range strings.FieldsSeq(topology.System(fmt.Sprintf("/proc/%d/task/%[1]d/children", pids[i]))) {
			number, _ := strconv.Atoi(child)
			pids = append(pids, number)
		}
	}
	return pids
}

// otherMPIOf describes the MPI that a process has instead of gompi, or returns "". It searches the
// program's own file only if that is not among those scanned.
func otherMPIOf(pid int, scanned map[string]bool) string {
	dir := "/proc/" + strconv.Itoa(pid)
	program, _ := os.Readlink(dir + "/exe")
	library := ""
	for line := range strings.Lines(topology.System(dir + "/maps")) {
		about, path, _ := strings.Cut(strings.TrimSpace(line), "/")
		switch name := filepath.Base(path); {
		case strings.HasPrefix(name, "libgompi.so"):
			return ""
		case strings.Contains(about, " r-xp ") && hasAnyPrefix(name, mpiLibraries):
			library = "/" + path
		}
	}
	if library != "" {
		if strings.Contains(topology.System(dir+"/environ"), "LD_TRACE_LOADED_OBJECTS=") || !exists(dir+"/exe") {
			return "" // it only lists libraries, as ldd does, or has gone before it could be asked
		}
		return fmt.Sprintf("%s has loaded %s instead of gompi; have whatever starts it keep the variables that mpiexec sets, "+
			"or put gompi-exec just before it", program, library)
	}
	if scanned[program] {
		return ""
	}
	scanned[program] = true
	return builtInOpenMPI(program)
}

// builtInOpenMPI describes a program that is linked to Open MPI statically, even if it is stripped, or returns "".
func builtInOpenMPI(program string) string {
	message := strings.ToLower("OMPI_MPI_INIT: ") // in capitals, so that mpiexec does not hold it too
	if !sectionHas(program, ".rodata", message) {
		return ""
	}
	return linkedStatically(program)
}

func linkedStatically(program string) string {
	return program + " is linked to another MPI statically, so it cannot be redirected to gompi; link it to the shared library, or " + rebuild
}

// foreignClient is called when another MPI's library speaks PMI-1. Such a job works, but not on gompi.
func (r *rank) foreignClient() {
	if !r.job.onOtherMPI {
		program, _ := os.Readlink("/proc/" + strconv.Itoa(r.joinedPID) + "/exe")
		r.launcher.noticeOtherMPI(r.job, cmp.Or(otherMPIOf(r.joinedPID, map[string]bool{}), linkedStatically(cmp.Or(program, r.command.Args[0]))))
	}
}

// exitedAlone is called for a rank that has succeeded in a job of which no rank has called MPI_Init.
func (r *rank) exitedAlone() {
	l, j := r.launcher, r.job
	if j.gone == nil && r.command.executable.need(mpiLibraries...) == "" {
		l.noticeOtherMPI(j, builtInOpenMPI(r.command.file))
	}
	if s, _ := settings.Load(r.command.env.get); j.onOtherMPI && j.Size > 1 && !s.Singleton {
		l.blame(statusFailed, "the %d ranks did not find each other, and each ran as a job of one rank", j.Size)
	}
}

// explainLoadFailure gives the remedy if the dynamic loader, whose status is 127, cannot have loaded the
// program. Where that is a wrapper such as numactl, the real program is among its arguments.
func (c *command) explainLoadFailure() {
	const mostPrograms = 4
	tried := 0
	for i, word := range c.Args {
		p := c.Program
		p.Args = []string{word}
		other, err := resolve(p, c.env)
		if err != nil {
			continue
		}
		if i == 0 {
			other.file = c.file
		}
		e := readExecutable(other.file)
		list := e.listLibraries(c.Dir, c.env.with("LD_WARN=1", "LD_BIND_NOW=1"))
		// A missing library comes first, since all of its symbols are then undefined too.
		if library := missingLibrary(list); library != "" {
			say("%s needs %s, which was not found; %s", word, library, remedyForMissing(library))
			return
		}
		if missing := missingMPISymbols(list); missing != "" && strings.Contains(list, "libmpi") {
			say("%s needs %s, which gompi does not offer; %s, or run it with its own MPI's launcher", word, missing, rebuild)
			return
		}
		if e.need("libtsan.") != "" && i > 0 && c.env.has("LD_AUDIT") {
			say("%s uses ThreadSanitizer, which cannot be loaded under LD_AUDIT; set GOMPI_REDIRECT=0, or put gompi-exec just before it", word)
			return
		}
		if tried++; tried == mostPrograms {
			return
		}
	}
}

// missingLibrary returns the first library that the loader's list says it could not find, or "".
func missingLibrary(list string) string {
	for line := range strings.Lines(list) {
		if name, missing := strings.CutSuffix(strings.TrimSpace(line), " => not found"); missing {
			return name
		}
	}
	return ""
}

func remedyForMissing(library string) string {
	switch {
	case library == standardLibrary:
		return "it belongs in gompi's lib directory, so build or install gompi again"
	case hasAnyPrefix(library, mpiLibraries):
		return "this gompi does not replace it, so " + rebuild
	}
	return "install it, or add its directory to LD_LIBRARY_PATH"
}

// missingMPISymbols picks MPI's names from the loader's complaints, and lists the first few.
func missingMPISymbols(complaints string) string {
	var names []string
	for line := range strings.Lines(complaints) {
		rest, missing := strings.CutPrefix(line, "undefined symbol: ")
		name, _, _ := strings.Cut(rest, "\t")
		if missing && (strings.Contains(strings.ToLower(name), "mpi") || strings.HasPrefix(name, "opal_")) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
