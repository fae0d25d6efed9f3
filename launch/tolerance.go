package launch

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Under ULFM the ranks find each other's failures themselves. All that a launcher must do is to let the
// job go on, which each rank asks for at the end of MPI_Init.

const toleranceVariable = "GOMPI_FAULT_TOLERANCE"

func toleranceFlags() []flag {
	return []flag{
		{"--with-ft", "ulfm|no", "let the job go on when a rank fails, for a program that uses ULFM", (*parser).setTolerance},
		{"-disable-auto-cleanup --enable-recovery", "", "", func(p *parser, _ string) error { return p.setTolerance("ulfm") }},
	}
}

// setTolerance takes the words of Open MPI's mpirun.
func (p *parser) setTolerance(word string) error {
	switch word = strings.ToLower(word); {
	case among(word, "ulfm mpi yes true on 1"):
		p.tolerant, p.env = true, append(p.env, toleranceVariable+"=1")
	case among(word, "no false off 0"):
		p.tolerant, p.env = false, append(p.env, toleranceVariable+"=0")
	default:
		return fmt.Errorf("%q is not a kind of fault tolerance; give ulfm or no", word)
	}
	return nil
}

// losses is what a launcher knows of the failures that have not ended the job.
type losses struct {
	firstLoss int  // the status that the first would have ended it with, or 0
	survived  bool // some rank has exited after MPI_Finalize
}

// lose reports a rank's failure, and ends every job unless the others can do without that rank.
func (r *rank) lose(status int, format string, args ...any) {
	switch l := r.launcher; {
	case !r.session.Expendable || l.ended:
		l.fail(status, format, args...)
	case !r.lost:
		if r.lost = true; l.firstLoss == 0 {
			l.firstLoss = status
		}
		l.remark(format+"; the job goes on", args...)
	}
}

// runExpendable runs a rank of Hydra's as a child. Whatever its flags, Hydra may kill all the ranks of a
// host when one dies of a signal, so this process turns such a death into an exit.
func (c *command) runExpendable() error {
	signal.Ignore(unix.SIGUSR1) // which Hydra sends the survivors; a script would die of it
	runtime.LockOSThread()      // the rank is killed when this thread ends
	pid, err := syscall.ForkExec(c.file, c.Args,
		&syscall.ProcAttr{Env: c.env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Pdeathsig: unix.SIGKILL}})
	if err != nil {
		return cannotRun(c.Args[0], err)
	}
	signal.Ignore(unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR2) // the launcher signals the rank too
	var status unix.WaitStatus
	for _, err = unix.Wait4(pid, &status, 0, nil); errors.Is(err, unix.EINTR); {
		_, err = unix.Wait4(pid, &status, 0, nil)
	}
	if status.Signaled() {
		return statusError{fmt.Errorf("rank %s (pid %d) was killed by %s", c.env.get("PMI_RANK"), pid, describeSignal(status.Signal())),
			statusSignal + int(status.Signal())}
	}
	os.Exit(status.ExitStatus())
	return nil
}

// blameLosses makes a job in which every rank has failed a failure.
func (l *launcher) blameLosses() {
	if l.firstLoss != 0 && !l.survived {
		l.blame(l.firstLoss, "no rank lived to call MPI_Finalize")
	}
}
