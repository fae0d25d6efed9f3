package launch

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"gompi/diag"
	"gompi/pmi"
)

// This file decides whether a rank has failed, and says how.

// scriptGrace is how long a script has to pass on the status of an MPI program that died inside it.
const scriptGrace = 100 * time.Millisecond

// Abort implements pmi.Handler.
func (r *rank) Abort(code int) {
	status := code & 0xff
	if status == 0 && code != 0 {
		status = statusFailed
	}
	r.launcher.fail(status, "%v aborted the job with code %d", r, code)
}

func (r *rank) exited(status unix.WaitStatus) {
	l := r.launcher
	delete(l.ranks, r.pid)
	for r.socket >= 0 && r.serve() { // its last words may be an abort
	}
	r.disconnect()
	l.survived = l.survived || r.session.Stage == pmi.Finalized
	switch code, stage := status.ExitStatus(), r.session.Stage; {
	case status.Signaled():
		r.lose(statusSignal+int(status.Signal()), "%v (pid %d) was killed by %s", r, r.pid, describeSignal(status.Signal()))
	case code != 0 && stage == pmi.Finalized:
		// Nobody can be waiting for it, and the others may still be writing their results.
		l.blame(code, "%v exited with status %d", r, code)
	case code != 0:
		if code == statusNotFound && !l.blamed {
			r.command.explainLoadFailure()
		}
		r.lose(code, "%v exited with status %d", r, code)
	case stage == pmi.Joined:
		if r.joinedAt != "" && !l.ended {
			r.failedAt(diag.Failure{Cause: "MPI was initialized", Site: r.joinedAt})
		}
		r.lose(statusFailed, "%v exited without calling MPI_Finalize", r)
	case stage == pmi.Started && r.job.Parent != "":
		l.fail(statusFailed, "%v exited without calling MPI_Init, for which its parents wait", r)
	case !r.job.joined:
		r.exitedAlone()
	}
	if r.job.gone == nil {
		r.job.gone = r
		l.checkBarrier(r.job)
	}
}

// checkBarrier ends a job whose ranks wait at start-up for one that has exited.
func (l *launcher) checkBarrier(j *job) {
	if j.gone != nil && j.Waiting() {
		l.fail(statusFailed, "%v exited without calling MPI_Init, in which other ranks wait for it", j.gone)
	}
}

// A program is the process that called MPI_Init, where that is not the rank's own.
type program struct{ pidfd int } // -1 once it has ended

// watchProgram notices the death of an MPI program that the rank, a script, started and may outlive.
func (r *rank) watchProgram(pid int) {
	if pid == r.pid || pid == 0 {
		r.program = nil // a script may have run others before it became this one
		return
	}
	l := r.launcher
	program := &program{pidfd: -1}
	r.program = program
	died := func() {
		l.after(scriptGrace, func() {
			if r.program == program && r.session.Stage == pmi.Joined {
				r.lose(statusFailed, "the MPI program of %v (pid %d) ended without calling MPI_Finalize", r, pid)
			}
		})
	}
	switch fd, err := unix.PidfdOpen(pid, 0); {
	case err == nil:
		if program.pidfd = fd; l.ended { // it was too young to be told with the others
			_ = unix.PidfdSendSignal(fd, unix.SIGTERM, nil, 0)
		}
		_ = l.watch(fd, func() {
			l.release(fd)
			program.pidfd = -1
			died()
		})
	case errors.Is(err, unix.ESRCH):
		died()
	}
}

// checkAdopted lets go of the adopted process once it has finished with MPI, or has died.
func (l *launcher) checkAdopted() {
	r := l.adopted
	if r == nil || r.socket >= 0 && r.session.Stage != pmi.Finalized {
		return
	}
	name := r.String()
	l.adopted = nil
	if r.session.Stage != pmi.Finalized && len(l.ranks) > 0 {
		l.fail(statusFailed, "%s ended without calling MPI_Finalize", name)
	}
}

func describeSignal(s unix.Signal) string {
	name := unix.SignalName(s)
	switch {
	case name == "":
		return s.String()
	case s == unix.SIGKILL:
		return name + " (by someone, or by the kernel for lack of memory)"
	}
	return fmt.Sprintf("%s (%v)", name, s)
}
