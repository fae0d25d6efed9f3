package launch

import (
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// Often all ranks meet the same error and one of them prints it: let it.
	lastWords = 100 * time.Millisecond
	// After a failure, from SIGTERM to SIGKILL. With the above it stays well within a second.
	failureGrace = 300 * time.Millisecond
	// After a signal to the launcher, from passing it on to SIGKILL.
	signalGrace = 2 * time.Second
	// For what ranks leave behind, such as a tee with output still to write.
	strayGrace = 250 * time.Millisecond
)

// ending is how the jobs are ending. Only the first cause counts: the rest follow from it.
type ending struct {
	status      int
	blamed      bool
	ended       bool // the ranks have been told to end, or soon will be
	interrupted bool
}

// blame reports a cause of failure and sets the exit status, unless there was an earlier one.
func (l *launcher) blame(status int, format string, args ...any) {
	if !l.blamed {
		l.blamed, l.status = true, status
		say(format, args...)
	}
}

// fail ends every job.
func (l *launcher) fail(status int, format string, args ...any) {
	l.blame(status, format, args...)
	if !l.ended {
		l.ended = true
		l.after(lastWords, func() { l.signalRanks(unix.SIGTERM) })
		l.after(lastWords+failureGrace, func() { l.signalRanks(unix.SIGKILL) })
	}
}

func (l *launcher) signalRanks(s unix.Signal) {
	for _, r := range l.ranks {
		r.signal(s)
	}
	// It may be waiting for a rank that has failed. If it is still our parent, it is still itself.
	if r := l.adopted; r != nil && l.ended && r.pid == os.Getppid() {
		_ = unix.Kill(r.pid, s)
	}
}

func (l *launcher) signalled(s unix.Signal) {
	switch {
	case s == unix.SIGCHLD:
		l.reap()
	case s == unix.SIGPWR:
		if !l.describeJobs() {
			say("no running rank has completed MPI_Init")
		}
	case s == unix.SIGUSR1 || s == unix.SIGUSR2:
		l.signalRanks(s)
	case l.ended && s == unix.SIGINT:
		l.signalRanks(unix.SIGKILL)
	case !l.ended:
		l.blame(statusSignal+int(s), "ending the job on %s", describeSignal(s))
		l.ended, l.interrupted = true, s == unix.SIGINT
		if !fromKeyboard(s) {
			l.signalRanks(s)
		}
		l.after(signalGrace, func() { l.signalRanks(unix.SIGKILL) })
	}
}

// fromKeyboard reports whether a signal seems to come from the terminal, which sends it to the ranks too.
func fromKeyboard(s unix.Signal) bool {
	if s != unix.SIGINT && s != unix.SIGQUIT {
		return false
	}
	terminal, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer unix.Close(terminal) //nolint:errcheck // nothing was written
	foreground, err := unix.IoctlGetUint32(terminal, unix.TIOCGPGRP)
	return err == nil && int(foreground) == unix.Getpgrp()
}

// endStrays ends whatever the ranks started and left running, except the daemons of a job that succeeded.
func (l *launcher) endStrays() {
	deadline := time.Now().Add(strayGrace)
	for l.reap(); ; l.step() {
		l.family.sparesDaemons = !l.blamed && !l.ended && l.errors == 0
		if len(l.family.strays()) == 0 || time.Now().After(deadline) {
			break
		}
		l.after(strayGrace/10, func() {}) // no signal tells of a call to setsid
	}
	l.family.end()
}

func (l *launcher) exitStatus() int {
	if l.interrupted {
		// A shell leaves a loop only if the command died of the interrupt.
		signal.Reset(unix.SIGINT)
		_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGINT)
	}
	return l.status
}
