package launch

import (
	"os"

	"golang.org/x/sys/unix"

	"gompi/internal/tree"
)

// serveSpawner is the launcher of a process that wants to spawn and that mpiexec did not start.
// That process is its parent, and its standard input is their socket.
func serveSpawner(t tree.Tree, env environ) (int, error) {
	o := new(options)
	machine, err := o.fit()
	if err != nil {
		return 0, err
	}
	l, err := newLauncher(o, t, machine)
	if err != nil {
		return 0, err
	}
	parent := &rank{launcher: l, job: l.newJob(1, ""), command: &command{env: env}, pid: os.Getppid()}
	socket, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = parent.connect(socket, 0)
	}
	if err == nil {
		l.adopted = parent
	}
	return l.wait(), err
}
