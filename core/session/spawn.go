package session

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/internal/hostname"
	"gompi/internal/tree"
	"gompi/pmi"
)

// To spawn is to open a port, have a launcher start a job that knows its name, and accept. The new
// job connects as it initializes.

// A birth is what the root of a spawn has prepared.
type birth struct {
	programs  []pmi.Program
	port      string
	elsewhere bool // the job's own launcher, which is not gompi's, is to start them
}

// Spawn starts a job, and returns an intercommunicator with it. Only the root is asked for the
// commands. Every rank learns, even beside an error, which of the processes asked for were started.
func (r *Rank) Spawn(c *comm.Comm, root int, describe func() ([]Command, error)) (children *comm.Comm, started []bool, err error) {
	var b birth
	var rootErr error
	if c.Rank == root && !c.Inter() {
		if b, started, rootErr = r.prepareSpawn(describe); rootErr == nil {
			defer r.Ports.Close(b.port) //nolint:errcheck // it is open
		}
	}
	children, err = r.meet(c, root, b.port, rootErr, func(mine comm.Introduction) (comm.Introduction, error) { return r.startChildren(b, mine) })
	if err != nil {
		clear(started)
	}
	if c.Inter() || c.Group.CheckRank(root) != nil {
		return nil, nil, err
	}
	count := []int{len(started)}
	err = cmp.Or(err, coll.BcastValues(c.Team, count, root))
	if c.Rank != root {
		started = make([]bool, count[0])
	}
	return children, started, cmp.Or(err, coll.BcastValues(c.Team, started, root))
}

func (r *Rank) prepareSpawn(describe func() ([]Command, error)) (b birth, started []bool, err error) {
	commands, err := describe()
	if err == nil {
		b.programs, started, err = plan(commands)
	}
	if err != nil {
		return b, started, err
	}
	away := slices.IndexFunc(b.programs, func(p pmi.Program) bool { return p.Host != "" && !hostname.Names(p.Host, hostname.Here()) })
	if away >= 0 && !r.underOtherLauncher() {
		return b, started, errs.New(errs.Spawn, "the info key host is %q, but the job was started on this host alone; "+
			"give mpiexec all the hosts with --host", b.programs[away].Host)
	}
	network := away >= 0 || r.wantsNetwork()
	b.elsewhere = network && r.underOtherLauncher()
	b.port, err = r.openPort(network)
	return b, started, err
}

func (r *Rank) startChildren(b birth, mine comm.Introduction) (theirs comm.Introduction, err error) {
	var timeout time.Duration // gompi's launcher ends the job if a child exits without connecting, and others do not
	if b.elsewhere {
		timeout, err = time.Duration(r.Settings.ConnectTimeout)*time.Second, r.spawnElsewhere(b)
	} else {
		err = r.spawnHere(b)
	}
	if err != nil {
		return theirs, errs.New(errs.Spawn, "%s", err.Error())
	}
	if theirs, err = r.Ports.Accept(b.port, timeout, mine); err != nil {
		return theirs, errs.New(errs.Spawn, "the new processes have not completed MPI_Init: %s", err.Error())
	}
	return theirs, nil
}

func (r *Rank) spawnHere(b birth) error {
	launcher, err := r.launcherForSpawn()
	if err != nil {
		return err
	}
	return launcher.Spawn(b.programs, b.port)
}

// spawnElsewhere first looks for the programs on this host, since a launcher that cannot start one ends the job.
func (r *Rank) spawnElsewhere(b birth) error {
	t, err := tree.FindFromLibrary()
	for i := 0; i < len(b.programs) && err == nil; i++ {
		err = find(b.programs[i])
	}
	if err != nil {
		return err
	}
	return r.Launcher.SpawnBy(t.Bin(tree.Prefix), b.programs, b.port)
}

// find asks gompi-exec, which has the rules, why a program cannot be run.
func find(p pmi.Program) error {
	socket, pid, err := StartHelper(append([]string{tree.Prefix, pmi.FindPacked}, pmi.Pack(p)...)...)
	if err != nil {
		return err
	}
	answer := os.NewFile(uintptr(socket), "")
	defer answer.Close() //nolint:errcheck // nothing was written
	fault, err := io.ReadAll(answer)
	if Reap(pid); len(fault) > 0 {
		return errors.New(string(fault))
	}
	return err
}

// meetParent is the other side of Spawn.
func (r *Rank) meetParent() (err error) {
	if r.Launcher == nil || r.Launcher.Parent == "" {
		return nil
	}
	if r.Parent, err = r.connect(r.Comms.World, 0, r.Launcher.Parent, 0, nil); err == nil {
		r.Parent.Name = "MPI_COMM_PARENT"
	}
	return err
}
