package launch

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"

	"gompi/internal/tree"
	"gompi/launch/stdio"
	"gompi/pmi"
	"gompi/shmem/topology"
)

// A launcher runs one job, and the jobs that it spawns, until all have ended.
type launcher struct {
	*options
	*loop
	tree    tree.Tree
	machine *topology.Machine
	id      string // unique among the launchers that this host has run
	jobs    int
	started int           // ranks, of all jobs
	ranks   map[int]*rank // those still running, by process id
	adopted *rank         // the process that started this launcher in order to spawn, while it uses MPI
	family  *family
	router  *stdio.Router
	ending
	losses
	diagnosis
}

// A job is one MPI_COMM_WORLD.
type job struct {
	pmi.Server
	number     int   // 0 for the one on the command line
	firstRank  int   // how many ranks the earlier jobs have had
	gone       *rank // the first that exited
	joined     bool  // some rank has called MPI_Init
	onOtherMPI bool
}

func newLauncher(o *options, t tree.Tree, m *topology.Machine) (l *launcher, err error) {
	// Ranks inherit this thread's CPUs, and are killed when this thread ends.
	runtime.LockOSThread()
	l = &launcher{options: o, tree: t, machine: m, ranks: map[int]*rank{}, router: stdio.NewRouter(o.streams)}
	l.id = newID()
	if l.family, err = newFamily(l.id); err != nil {
		return nil, err
	}
	if l.loop, err = newLoop(); err != nil {
		return nil, err
	}
	return l, l.watchSignals(l.signalled, watchedSignals...)
}

var watchedSignals = []os.Signal{unix.SIGCHLD, unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2, unix.SIGPWR}

func (l *launcher) newJob(size int, parent string) *job {
	j := &job{number: l.jobs, firstRank: l.started}
	l.started += size
	running := len(l.ranks) + size
	if l.adopted != nil {
		running++
	}
	j.Server = pmi.Server{Job: fmt.Sprintf("gompi.%s.%d", l.id, j.number), Size: size, Parent: parent, UniverseSize: max(l.universeSize, running)}
	l.jobs++
	return j
}

// startJob starts every rank of a job, or none. A spawned job has a parent, and is not bound.
func (l *launcher) startJob(programs []pmi.Program, inherited environ, parent string) error {
	var commands []*command
	size := 0
	for _, p := range programs {
		c, err := resolve(p, inherited)
		if err != nil {
			return err
		}
		c.redirect(l.tree)
		c.trackHeap(l.tree)
		c.env = c.env.withFirst(familyVariable, l.id)
		commands, size = append(commands, c), size+p.Count
	}
	if err := checkLimits(size + len(l.ranks)); err != nil {
		return err
	}
	j := l.newJob(size, parent)
	cpus, err := l.place(j, commands)
	if err != nil || l.onlyReport {
		return err
	}
	defer topology.Bind(topology.CPUsOf(l.machine.Cores)) //nolint:errcheck // the launcher works on any CPU
	var started []*rank
	for appnum, c := range commands {
		l.noticeOtherMPI(j, c.obstacle(l.tree))
		for i := range c.Count {
			r := &rank{launcher: l, job: j, number: len(started), command: c}
			if err := r.start(appnum, cpus[r.number]); err != nil {
				for _, r := range started {
					r.discard()
				}
				return err
			}
			if started = append(started, r); i == 0 {
				r.watchForOtherMPI(0, map[string]bool{})
			}
		}
	}
	if j.number == 0 {
		publishRanks(started)
	}
	return nil
}

// wait runs the jobs to their end, and returns the launcher's exit status.
func (l *launcher) wait() int {
	if l.timeout > 0 {
		l.after(l.timeout, l.timeUp)
	}
	for len(l.ranks) > 0 || l.adopted != nil {
		l.step()
	}
	l.blameLosses()
	l.endStrays()
	if err := l.router.Finish(); err != nil {
		l.blame(statusFailed, "output was lost: %v", err)
	}
	l.printFailures()
	l.closeResults()
	return l.exitStatus()
}

// reap collects the children that have exited.
func (l *launcher) reap() {
	for {
		var status unix.WaitStatus
		pid, _ := unix.Wait4(-1, &status, unix.WNOHANG, nil)
		if pid <= 0 {
			return
		}
		if r := l.ranks[pid]; r != nil {
			r.exited(status)
		}
	}
}

// say writes one line to standard error.
func say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "mpiexec: "+format+"\n", args...)
}
