package launch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"gompi/diag"
	"gompi/internal/hostname"
	"gompi/internal/settings"
	"gompi/internal/tree"
	"gompi/pmi"
	"gompi/shmem/topology"
)

// Main runs the command that args[0] names, and returns its exit status.
func Main(args, env []string) int {
	name := filepath.Base(args[0])
	if name == keeperName && len(args) == 2 {
		sweep(args[1])
		return 0
	}
	t, err := tree.Find()
	if err == nil {
		err = startPoller()
	}
	status := 0
	switch {
	case err != nil:
	case name == tree.Prefix:
		err = execPrefixed(args[1:], t, env)
	case name == diag.CollectorName:
		err = collect(args, env)
	case name == pmi.SpawnerName:
		status, err = serveSpawner(t, env)
	default:
		status, err = mpiexec(args[1:], t, env)
	}
	if err == nil {
		return status
	}
	say("%v", withLimit(err))
	if fault, ok := errors.AsType[statusError](err); ok {
		return fault.status
	}
	return statusFailed
}

func mpiexec(args []string, t tree.Tree, env environ) (int, error) {
	o, err := parse(args, env.get)
	switch {
	case err != nil:
		return 0, statusError{err, statusUsage}
	case o.help:
		fmt.Print(usage())
		return 0, nil
	case o.describe != "":
		return 0, describe(o.describe)
	case o.version:
		fmt.Println("mpiexec (gompi)", settings.Version)
		return 0, nil
	}
	if err := o.review(env); err != nil {
		return 0, statusError{err, statusUsage}
	}
	if o.spansHosts(env, hostname.Here()) {
		return o.handOver(t, env)
	}
	machine, err := o.fit()
	if err != nil {
		return 0, statusError{err, statusUsage}
	}
	l, err := newLauncher(o, t, machine)
	if err != nil {
		return 0, err
	}
	if err := l.openResults(); err != nil {
		return 0, statusError{err, statusUsage}
	}
	err = l.startJob(o.programs, env.with(o.env...), "")
	l.ended = err != nil
	return l.wait(), err
}

// review prints the notes about flags and settings once, where each rank would repeat them.
func (o *options) review(env environ) error {
	env = env.with(o.env...)
	for _, p := range o.programs {
		if _, err := settings.Load(env.with(p.Env...).get); err != nil {
			return err
		}
		o.notes = append(o.notes, settings.Misspelt(p.Env)...)
	}
	for _, note := range append(o.notes, settings.Misspelt(env)...) {
		o.remark("%s", note)
	}
	return nil
}

// remark says something that does not stop the job.
func (o *options) remark(format string, args ...any) {
	if !o.quiet {
		say(format, args...)
	}
}

// fit settles what the command line left to depend on the machine, and returns the part to use.
func (o *options) fit() (*topology.Machine, error) {
	machine, err := o.placement.Machine()
	if err != nil {
		return nil, err
	}
	quota := maxRanks
	if len(o.programs) > 0 && o.programs[0].Count == 0 {
		quota = cmp.Or(int(math.Ceil(topology.Quota(topology.System))), quota)
	}
	o.perHost = cmp.Or(o.placement.PerHost(machine), o.perHost)
	_, err = o.settleCounts(o.placement.Room(machine, quota))
	if o.universeSize == 0 {
		o.universeSize = max(slots(o.hosts), len(topology.CPUsOf(machine.Cores)))
	}
	return machine, err
}
