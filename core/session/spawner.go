package session

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/door"
	"gompi/internal/tree"
	"gompi/pmi"
)

// launcherForSpawn returns gompi's mpiexec: the one that started this process or, if none did, one
// that this process starts the first time that it spawns.
func (r *Rank) launcherForSpawn() (*pmi.Client, error) {
	if r.Launcher != nil && r.Launcher.Ours {
		return r.Launcher, nil
	}
	if r.spawner == nil {
		spawner, err := startSpawner()
		if err != nil {
			return nil, fmt.Errorf("cannot start a launcher for the new processes: %w", err)
		}
		r.spawner = spawner
	}
	return r.spawner, nil
}

func startSpawner() (*pmi.Client, error) {
	socket, _, err := StartHelper(pmi.SpawnerName)
	if err != nil {
		return nil, err
	}
	client, err := pmi.Adopt(socket)
	if err != nil {
		_ = unix.Close(socket)
	}
	return client, err
}

// StartHelper runs mpiexec's program under another name, which is the first of args. It returns the
// process, and a socket to its standard input.
func StartHelper(args ...string) (socket, pid int, err error) {
	t, err := tree.FindFromLibrary()
	if err != nil {
		return 0, 0, err
	}
	defer descriptor.Reserve()()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, 0, descriptor.Explain(err)
	}
	pid, err = syscall.ForkExec(t.Bin(tree.Prefix), args, &syscall.ProcAttr{Env: door.Environ(), Files: []uintptr{uintptr(pair[1]), 1, 2}})
	if _ = unix.Close(pair[1]); err != nil {
		_ = unix.Close(pair[0])
	}
	return pair[0], pid, err
}

// Reap waits for a helper to exit.
func Reap(pid int) {
	for _, err := unix.Wait4(pid, nil, 0, nil); errors.Is(err, unix.EINTR); {
		_, err = unix.Wait4(pid, nil, 0, nil)
	}
}

// dismissSpawner lets that launcher exit when the last of its processes has.
func (r *Rank) dismissSpawner() {
	if r.spawner != nil {
		_ = r.spawner.Finalize() // if it has gone, so have they
		r.spawner.Close()
		r.spawner = nil
	}
}
