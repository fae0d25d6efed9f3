package session

import (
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

func startSpawner() (client *pmi.Client, err error) {
	t, err := tree.FindFromLibrary()
	if err != nil {
		return nil, err
	}
	defer descriptor.Reserve()()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, descriptor.Explain(err)
	}
	_, err = syscall.ForkExec(t.Bin(tree.Prefix), []string{pmi.SpawnerName},
		&syscall.ProcAttr{Env: door.Environ(), Files: []uintptr{uintptr(pair[1]), 1, 2}})
	if _ = unix.Close(pair[1]); err == nil {
		client, err = pmi.Adopt(pair[0])
	}
	if err != nil {
		_ = unix.Close(pair[0])
	}
	return client, err
}

// dismissSpawner lets that launcher exit when the last of its processes has.
func (r *Rank) dismissSpawner() {
	if r.spawner != nil {
		_ = r.spawner.Finalize() // if it has gone, so have they
		r.spawner.Close()
		r.spawner = nil
	}
}
