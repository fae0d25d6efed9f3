package launch

import (
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/tree"
)

// A supervisor is mpiexec after it has handed a job over to srun or Hydra. It passes signals and the exit
// status on, and keeps the two promises that the other launcher would not: --timeout and the report on SIGPWR.
type supervisor struct {
	*loop
	other     int      // the process of the other launcher, or 0 once it has exited
	describer *command // runs mpiexec --describe on the job's first host
	asking    int      // the process of that command, while it runs
	status    int
	timedOut  bool
}

// handOver runs the job under srun or Hydra, and returns its exit status.
func (o *options) handOver(t tree.Tree, env environ) (int, error) {
	id := newID()
	job, err := o.otherLauncher(t, env.withFirst(familyVariable, id).with(o.wantResults()...))
	if err != nil {
		return 0, err
	}
	s := new(supervisor)
	if s.describer, err = o.describer(t, env, id); err != nil {
		return 0, err
	}
	if s.loop, err = newLoop(); err == nil {
		err = s.watchSignals(s.signalled, watchedSignals...)
	}
	if err != nil {
		return 0, err
	}
	runtime.LockOSThread() // the other launcher is told when this thread ends
	if s.other, err = job.startChild(0); err != nil {
		return 0, err
	}
	if o.timeout > 0 {
		s.after(o.timeout, func() {
			say(pastTimeLimit, o.timeout)
			s.timedOut = true
			s.describe()
			s.after(2*hostsAnswerTime, s.end)
		})
	}
	for s.other != 0 {
		s.step()
	}
	if s.timedOut {
		return statusTimeout, nil
	}
	return s.status, nil
}

func (c *command) startChild(stdin uintptr) (int, error) {
	pid, err := syscall.ForkExec(c.file, c.Args,
		&syscall.ProcAttr{Env: c.env, Files: []uintptr{stdin, 1, 2}, Sys: &syscall.SysProcAttr{Pdeathsig: unix.SIGTERM}})
	if err != nil {
		return 0, cannotRun(c.Args[0], err)
	}
	return pid, nil
}

func (s *supervisor) describe() {
	if s.asking != 0 {
		return
	}
	nothing, err := os.Open(os.DevNull)
	if err == nil {
		s.asking, err = s.describer.startChild(nothing.Fd())
		_ = nothing.Close() // it was not written
	}
	if err != nil {
		say("%v", err)
	}
}

func (s *supervisor) signal(signal unix.Signal) {
	if s.other != 0 {
		_ = unix.Kill(s.other, signal) // it is our child, and has not been reaped
	}
}

func (s *supervisor) end() {
	s.signal(unix.SIGTERM)
	s.after(signalGrace+5*time.Second, func() { s.signal(unix.SIGKILL) })
}

func (s *supervisor) signalled(signal unix.Signal) {
	switch {
	case signal == unix.SIGCHLD:
		if status, exited := reapChild(&s.other); exited && status.Signaled() {
			s.status = statusSignal + int(status.Signal())
		} else if exited {
			s.status = status.ExitStatus()
		}
		if _, exited := reapChild(&s.asking); exited && s.timedOut {
			s.end()
		}
	case signal == unix.SIGPWR:
		s.describe()
	case signal == unix.SIGUSR1 || signal == unix.SIGUSR2:
		s.signal(signal)
	case !fromKeyboard(signal): // which sends it to the other launcher too
		say("ending the job on %s", describeSignal(signal))
		s.signal(signal)
	}
}

// reapChild sets a process id to 0 if that child has exited.
func reapChild(pid *int) (status unix.WaitStatus, exited bool) {
	if *pid != 0 {
		if reaped, _ := unix.Wait4(*pid, &status, unix.WNOHANG, nil); reaped > 0 {
			*pid, exited = 0, true
		}
	}
	return status, exited
}
