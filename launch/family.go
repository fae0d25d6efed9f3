package launch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"gompi/shmem/topology"
)

// familyVariable lists the ids of the launchers that a process descends from.
const familyVariable = "_GOMPI_LAUNCHERS"

// A family is everything that descends from the ranks, none of which may outlive the launcher,
// except a daemon of a job that succeeded: a process that has left the launcher's session.
//
// While the launcher lives, orphans become its children, and it ends them last. If it is killed,
// the kernel kills the ranks, and the keeper, a process that waits only for that, finds the rest by
// familyVariable.
type family struct {
	keeper    int   // its process id
	inherited []int // children that the process had before it became mpiexec, such as a shell's >(tee)

	sparesDaemons bool
}

func newFamily(id string) (*family, error) {
	f := new(family)
	f.inherited = f.strays()
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // an emulator may lack it
	var err error
	f.keeper, err = forkKeeper([]string{keeperName, id})
	return f, err
}

// strays returns the launcher's children, other than the keeper, those it inherited and those it spares.
func (f *family) strays() []int {
	// The keeper sends no SIGCHLD, which hides it from this call, so most jobs never read /proc.
	if errors.Is(unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil), unix.ECHILD) {
		return nil
	}
	parent := "\nPPid:\t" + strconv.Itoa(os.Getpid()) + "\n"
	return slices.DeleteFunc(processes("status", func(status string) bool { return strings.Contains(status, parent) }),
		func(pid int) bool {
			return pid == f.keeper || slices.Contains(f.inherited, pid) || f.sparesDaemons && isDaemon(pid)
		})
}

func isDaemon(pid int) bool {
	ours, _ := unix.Getsid(0)
	its, err := unix.Getsid(pid)
	return err == nil && its != ours
}

// end kills one generation of strays after another, since each death makes more orphans.
func (f *family) end() {
	for killed := true; killed; {
		killed = false
		for _, pid := range f.strays() {
			killed = killChild(pid) || killed
		}
	}
	killChild(f.keeper)
}

func killChild(pid int) bool {
	if unix.Kill(pid, unix.SIGKILL) != nil {
		return false
	}
	_, _ = unix.Wait4(pid, nil, unix.WALL, nil)
	return true
}

// sweep is what the keeper runs when the launcher with the given id has been killed.
func sweep(id string) {
	descends := func(env string) bool {
		return slices.Contains(filepath.SplitList(environ(strings.Split(env, "\x00")).get(familyVariable)), id)
	}
	// A process in the middle of exec shows no environment, so one empty pass is not enough.
	for quiet := 0; quiet < 3; quiet++ {
		for _, pid := range processes("environ", descends) {
			if unix.Kill(pid, unix.SIGKILL) == nil {
				quiet = 0
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// processes returns those for which a file in their directory under /proc matches.
func processes(file string, matches func(text string) bool) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && matches(topology.System("/proc/"+entry.Name()+"/"+file)) {
			pids = append(pids, pid)
		}
	}
	return pids
}
