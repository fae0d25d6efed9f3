package pmi

import (
	"fmt"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
)

// findSocket returns the socket that PMI_FD names, or -1 for a job of one process.
func findSocket(getenv func(string) string) (int, error) {
	name := getenv("PMI_FD")
	fd, err := strconv.Atoi(name)
	if err != nil {
		return -1, fmt.Errorf("PMI_FD is %q, which is not a file descriptor", name)
	}
	creator, inherited := inheritedSocket(fd)
	switch {
	case inherited && creator == os.Getppid():
		return fd, nil
	case descendsFromRank(name, creator):
		return -1, nil
	case inherited:
		return fd, nil
	case getenv("PMI_SIZE") == "1":
		return -1, nil
	}
	return -1, unreachable("file descriptor "+name+", which leads to the launcher, was closed before this program started",
		"have the script that starts it keep the descriptor in PMI_FD open")
}

// inheritedSocket reports whether fd is a connected Unix socket that can have come through exec,
// and which process made it.
func inheritedSocket(fd int) (creator int, ok bool) {
	if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err != nil || flags&unix.FD_CLOEXEC != 0 {
		return 0, false
	}
	peer, err := unix.Getpeername(fd)
	if _, local := peer.(*unix.SockaddrUnix); err != nil || !local {
		return 0, false
	}
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, false
	}
	return int(credentials.Pid), true
}

// descendsFromRank reports whether an ancestor below the launcher has joined the job. A rank's
// children inherit its variables, so they cannot tell from those. But a rank marks the socket
// close-on-exec when it joins, which a script that merely passes it on does not.
func descendsFromRank(fd string, launcher int) bool {
	for pid, dir := range ancestors() {
		if pid == launcher {
			break
		}
		target, _ := os.Readlink(dir + "/fd/" + fd)
		if startedWith(dir, "PMI_FD="+fd) && strings.HasPrefix(target, "socket:") &&
			procNumber(dir+"/fdinfo/"+fd, "flags:", 8)&unix.O_CLOEXEC != 0 {
			return true
		}
	}
	return false
}

// startedWithPMIx reports whether a PMIx launcher started this process as one of several, or spawned it. One
// alone needs no launcher, and may be a shell in which the user runs one program after another.
func startedWithPMIx(getenv func(string) string) bool {
	size := getenv("OMPI_COMM_WORLD_SIZE")
	if strings.HasPrefix(getenv("PMIX_NAMESPACE"), "slurm.") {
		size = getenv("SLURM_STEP_NUM_TASKS")
	}
	return hasPMIx(getenv) && (size != "1" || getenv(ParentVariable) != "")
}

func hasPMIx(getenv func(string) string) bool {
	return getenv("PMIX_NAMESPACE") != "" && getenv("PMIX_RANK") != ""
}

// ConnectLate is for a job of one process that turns out to need its PMIx launcher after all, as to spawn.
// It returns nil if there is none within reach.
func ConnectLate(getenv func(string) string) *Client {
	if !hasPMIx(getenv) {
		return nil
	}
	c, _ := connectPMIx(getenv)
	return c
}

// nearestPMIx finds the nearest ancestor that has loaded libpmix, and returns the file. That is the
// launcher's daemon, unless it was started as the rank that this process takes itself for.
func nearestPMIx(getenv func(string) string) (library string, isRank bool) {
	for _, dir := range ancestors() {
		maps := descriptor.ReadFile(dir + "/maps")
		for line := range strings.Lines(maps) {
			if strings.Contains(line, "/libpmix.so") {
				return strings.TrimSpace(line[strings.Index(line, "/"):]),
					startedWith(dir, "PMIX_NAMESPACE="+getenv("PMIX_NAMESPACE")) && startedWith(dir, "PMIX_RANK="+getenv("PMIX_RANK"))
			}
		}
	}
	return "", false
}

// ancestors yields the id and the folder in /proc of the parent, of its parent, and so on.
func ancestors() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for pid := os.Getppid(); pid > 1; {
			dir := "/proc/" + strconv.Itoa(pid)
			if !yield(pid, dir) {
				return
			}
			pid = procNumber(dir+"/status", "PPid:", 10)
		}
	}
}

// startedWith reports whether the process with a folder in /proc had NAME=value in its first environment.
func startedWith(dir, assignment string) bool {
	environ := descriptor.ReadFile(dir + "/environ")
	return slices.Contains(strings.Split(environ, "\x00"), assignment)
}

// procNumber returns the number on the labelled line of a file in /proc, or 0.
func procNumber(path, label string, base int) int {
	text := descriptor.ReadFile(path)
	for line := range strings.Lines(text) {
		if digits, ok := strings.CutPrefix(line, label); ok {
			n, _ := strconv.ParseInt(strings.TrimSpace(digits), base, 0)
			return int(n)
		}
	}
	return 0
}

// refuseOtherLaunchers fails under a launcher that offers neither protocol, where each process would
// otherwise believe itself rank 0 of 1. The innermost launcher comes first: mpirun may run in srun.
func refuseOtherLaunchers(getenv func(string) string) error {
	const useOurs = "start it with gompi's mpiexec"
	for _, other := range []struct{ sign, size, cause, remedy string }{
		{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "Open MPI's mpirun started this program without PMIx", useOurs},
		{"PMI_PORT", "", "Hydra started this program with -pmi-port", "leave that flag out"},
		{"SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS", "srun started this program without PMIx or PMI-1", "use srun --mpi=pmix or --mpi=pmi2"},
		{"PMI_SIZE", "PMI_SIZE", "a launcher that sets no PMI_FD started this program", useOurs},
		{"PMIX_RANK", "", "a PMIx launcher that sets no PMIX_NAMESPACE started this program", useOurs},
	} {
		switch {
		case getenv(other.sign) == "":
		case other.size != "" && getenv(other.size) == "1":
			return nil
		default:
			return unreachable(other.cause, other.remedy)
		}
	}
	return nil
}

func unreachable(cause, remedy string) error {
	return fmt.Errorf("%s, so it cannot find the other ranks; %s, or set GOMPI_SINGLETON=1 to run each process as a job of its own",
		cause, remedy)
}
