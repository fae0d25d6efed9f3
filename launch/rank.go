package launch

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"gompi/diag"
	"gompi/internal/descriptor"
	"gompi/launch/stdio"
	"gompi/pmi"
	"gompi/shmem/topology"
)

// A rank is one process that the launcher started.
type rank struct {
	launcher *launcher
	job      *job
	number   int
	command  *command
	pid      int
	// joinedPID is the process that called MPI_Init, or 0.
	joinedPID int
	program   *program // nil unless the rank is a script
	socket    int      // the launcher's end; -1 once closed
	session   *pmi.Session
	lost      bool // it has failed, and the job goes on

	joinedAt    diag.Site     // where it initialized MPI, if --check has told
	clockOffset time.Duration // from the monotonic clock of its host to that of this one
}

func (r *rank) String() string {
	switch {
	case r.launcher != nil && r == r.launcher.adopted:
		return fmt.Sprintf("the spawning process (pid %d)", r.pid)
	case r.job.number > 0:
		return fmt.Sprintf("rank %d of spawned job %d", r.number, r.job.number)
	}
	return fmt.Sprintf("rank %d", r.number)
}

func (r *rank) start(appnum int, cpus topology.Set) error {
	streams, err := r.launcher.router.Open(stdio.Source{Job: r.job.number, JobName: r.job.Job, Rank: r.number, Size: r.job.Size})
	defer func() { streams.HandedTo(r.pid) }()
	if err != nil {
		return err
	}
	if err := r.connectAndFork(appnum, cpus, streams.Files); err != nil {
		return cannotRun(r.command.Args[0], err)
	}
	return nil
}

func (r *rank) connectAndFork(appnum int, cpus topology.Set, streams [3]*os.File) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(pair[1]) //nolint:errcheck // nothing was written
	if err = r.connect(pair[0], appnum); err == nil {
		err = r.fork(pair[1], cpus, streams)
	}
	if err != nil {
		r.disconnect()
		return err
	}
	r.launcher.ranks[r.pid] = r
	return nil
}

func (r *rank) fork(socket int, cpus topology.Set, streams [3]*os.File) error {
	// This copy survives exec. Scripts redirect descriptors below 10 as they please.
	inherited, err := unix.FcntlInt(uintptr(socket), unix.F_DUPFD, 10)
	if errors.Is(err, unix.EINVAL) { // the limit is lower still
		return unix.EMFILE
	} else if err != nil {
		return err
	}
	defer unix.Close(inherited) //nolint:errcheck // nothing was written
	_ = topology.Bind(cpus)     // where a sandbox forbids it, the job still runs
	size := r.job.Size
	r.pid, err = syscall.ForkExec(r.command.file, r.command.Args, &syscall.ProcAttr{
		Dir: r.command.Dir,
		Env: r.command.env.with(append(rankVariables(r.number, size, r.number, size),
			"PMI_FD="+strconv.Itoa(inherited), "GFORTRAN_UNBUFFERED_PRECONNECTED=y")...),
		Files: []uintptr{streams[0].Fd(), streams[1].Fd(), streams[2].Fd()},
		Sys:   &syscall.SysProcAttr{Pdeathsig: unix.SIGKILL},
	})
	return err
}

// signal reaches the rank and, since a shell passes nothing on, the MPI program inside it.
func (r *rank) signal(s unix.Signal) {
	if s != unix.SIGUSR1 && s != unix.SIGUSR2 || r.program == nil { // these would kill the shell
		_ = unix.Kill(r.pid, s) // it is not yet reaped, so the id is still its own
	}
	if r.program != nil && r.program.pidfd >= 0 {
		_ = unix.PidfdSendSignal(r.program.pidfd, s, nil, 0)
	}
}

// discard kills a rank whose job could not be started whole.
func (r *rank) discard() {
	_ = unix.Kill(r.pid, unix.SIGKILL)
	r.disconnect()
	delete(r.launcher.ranks, r.pid)
}

func (r *rank) connect(socket, appnum int) error {
	r.socket, r.session = socket, r.job.Open(appnum, r)
	if err := unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_PASSCRED, 1); err != nil {
		return err
	}
	return r.launcher.watch(socket, func() { r.serve() })
}

func (r *rank) disconnect() {
	if r.socket >= 0 {
		r.launcher.release(r.socket)
		r.socket = -1
	}
}

// serve reads from the rank's socket once, and reports whether there may be more.
func (r *rank) serve() bool {
	var data [4096]byte
	control := make([]byte, unix.CmsgSpace(unix.SizeofUcred))
	n, controlled, _, _, err := unix.Recvmsg(r.socket, data[:], control, unix.MSG_DONTWAIT)
	if errors.Is(err, unix.EAGAIN) {
		return false
	}
	if n <= 0 {
		r.disconnect()
		r.launcher.checkAdopted()
		return false
	}
	before := r.session.Stage
	if err := r.session.Receive(data[:n]); err != nil {
		r.launcher.fail(statusFailed, "%v %v", r, err)
	}
	if before != pmi.Joined && r.session.Stage == pmi.Joined {
		r.joinedPID, r.job.joined = sender(control[:controlled]), true
		r.watchProgram(r.joinedPID)
	}
	if r.session.Foreign {
		r.foreignClient()
	}
	r.launcher.checkBarrier(r.job)
	r.launcher.checkAdopted()
	return true
}

// sender returns the process id in a control message, or 0.
func sender(control []byte) int {
	if messages, _ := unix.ParseSocketControlMessage(control); len(messages) > 0 {
		if credentials, err := unix.ParseUnixCredentials(&messages[0]); err == nil {
			return int(credentials.Pid)
		}
	}
	return 0
}

// Reply implements pmi.Handler. A rank reads each reply before it asks again, so there is room; one
// that has gone is dealt with when it is reaped.
func (r *rank) Reply(line string) {
	_ = unix.Send(r.socket, []byte(line), unix.MSG_NOSIGNAL|unix.MSG_DONTWAIT)
}

// ReplyWithFile implements pmi.Handler.
func (r *rank) ReplyWithFile(line string, fd int) error {
	err := descriptor.Send(r.socket, []byte(line), fd)
	if r.socket < 0 || errors.Is(err, unix.EPIPE) || errors.Is(err, unix.ECONNRESET) {
		return nil
	}
	return err
}

// Spawn implements pmi.Handler.
func (r *rank) Spawn(programs []pmi.Program, parent string) error {
	if r.launcher.ended {
		return errors.New("the job is ending")
	}
	return r.launcher.startJob(programs, r.command.env, parent)
}
