package watch

import (
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
)

// A signalSet has a bit for each signal, as /proc shows it.
type signalSet uint64

func caughtSignals(status string) signalSet {
	caught, _ := strconv.ParseUint(field(status, "SigCgt"), 16, 64)
	return signalSet(caught)
}

// first returns the first of some signals that is in the set, or 0.
func (set signalSet) first(signals ...unix.Signal) unix.Signal {
	for _, s := range signals {
		if set>>(s-1)&1 != 0 {
			return s
		}
	}
	return 0
}

// news names a signal of those that bring news and not an end.
func (set signalSet) news() string {
	const firstRealTime = 34 // the two before it are libc's
	if s := set.first(unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM, unix.SIGCHLD, unix.SIGIO); s != 0 {
		return unix.SignalName(s)
	}
	if set>>(firstRealTime-1) != 0 {
		return "a real-time signal"
	}
	return ""
}

// ending returns any other signal that can come from outside, or 0. Most handlers of those end the
// process, but a service's tells its threads to finish or to reload. Handlers that a language's runtime
// installs unasked do not count.
func (set signalSet) ending(folder string) unix.Signal {
	s := set.first(unix.SIGTERM, unix.SIGHUP, unix.SIGPWR, unix.SIGTSTP, unix.SIGCONT, unix.SIGWINCH, unix.SIGURG)
	if s == 0 && set.first(unix.SIGILL) == 0 { // gfortran prints a backtrace for these, as for a fault
		s = set.first(unix.SIGQUIT, unix.SIGXCPU)
	}
	if s == 0 && set.first(unix.SIGINT) != 0 && !runsPython(folder) {
		s = unix.SIGINT
	}
	return s
}

func runsPython(folder string) bool {
	for line := range strings.Lines(descriptor.ReadFile(folder + "/maps")) {
		if name := line[strings.LastIndexByte(line, '/')+1:]; strings.HasPrefix(strings.TrimPrefix(name, "lib"), "python") {
			return true
		}
	}
	return false
}
