package launch

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"gompi/internal/hostname"
	"gompi/internal/tree"
	"gompi/pmi"
)

// spansHosts reports whether the job needs a launcher that can reach other hosts.
func (o *options) spansHosts(env environ, here string) bool {
	if len(o.hosts) > 0 {
		return slices.ContainsFunc(o.hosts, func(h host) bool { return !hostname.Names(h.name, here) })
	}
	// Inside a job or a step of several tasks, the allocation is already in use.
	nodes, _ := strconv.Atoi(env.get("SLURM_JOB_NUM_NODES"))
	tasks, _ := strconv.Atoi(env.get("SLURM_STEP_NUM_TASKS"))
	return nodes > 1 && tasks <= 1 && env.get("PMI_FD") == ""
}

// describer returns the command that runs mpiexec --describe on the first host of a job that was handed over.
func (o *options) describer(t tree.Tree, env environ, id string) (*command, error) {
	one := &options{programs: []pmi.Program{{Count: 1, Args: []string{t.Bin("mpiexec"), "--describe", id}}}}
	if one.streams.Readers = []int{0}; len(o.hosts) > 0 {
		one.hosts = []host{{name: o.hosts[0].name}}
	}
	c, err := one.otherLauncher(t, env.with("SLURM_OVERLAP=1")) // the job has the allocation's CPUs
	if err == nil && c.Args[0] == "srun" && len(o.hosts) == 0 {
		c.Args = slices.Insert(c.Args, 1, "--nodes=1", "--relative=0")
	}
	return c, err
}

// otherLauncher returns the command by which srun or Hydra runs the job.
func (o *options) otherLauncher(t tree.Tree, env environ) (*command, error) {
	env = env.with(o.env...).without("MPIEXEC_TIMEOUT") // both launchers pass on every variable
	if len(o.hosts) > 1 {                               // a job whose ranks fit on the first may spawn on the others
		env = env.with("GOMPI_NETWORK=" + cmp.Or(env.get("GOMPI_NETWORK"), "1"))
	}
	find := func(name string, args []string) *command {
		c, _ := resolve(pmi.Program{Count: 1, Args: append([]string{name}, args...)}, env)
		return c
	}
	if err := o.delegate(); err != nil {
		return nil, statusError{err, statusUsage}
	}
	inAllocation := env.get("SLURM_JOB_ID") != ""
	if inAllocation && len(o.programs) == 1 && !o.hasSlots() && o.streams.Divide().HydraFlags == nil {
		if c := find("srun", o.srunArgs(t)); c != nil {
			return c, nil
		}
	}
	if !slices.Equal(o.streams.Readers, []int{0}) {
		return nil, errors.New("--stdin is not offered across hosts outside a Slurm allocation")
	}
	for _, name := range []string{"mpiexec.hydra", "mpiexec.mpich"} {
		if c := find(name, o.hydraArgs(t)); c != nil {
			return c, nil
		}
	}
	return nil, errors.New("a job on several hosts needs Hydra (mpiexec.hydra, from MPICH's package) " +
		"or, for one program inside a Slurm allocation, srun; install one of them")
}

func (o *options) hasSlots() bool {
	return slices.ContainsFunc(o.hosts, func(h host) bool { return h.slots > 0 })
}

// arguments collects a command line.
type arguments []string

func (a *arguments) addIf(wanted bool, words ...string) {
	if wanted {
		*a = append(*a, words...)
	}
}

func (o *options) hostList() string {
	var names []string
	for _, h := range o.hosts {
		if h.slots > 0 {
			h.name += ":" + strconv.Itoa(h.slots)
		}
		names = append(names, h.name)
	}
	return strings.Join(names, ",")
}

// prefixed returns the command line of a rank under another launcher.
func prefixed(t tree.Tree, p pmi.Program) []string {
	a := arguments{t.Bin(tree.Prefix)}
	a.addIf(p.Path != "", "PATH="+p.Path+":"+os.Getenv("PATH"))
	return slices.Concat(a, p.Env, p.Args)
}

func (o *options) srunArgs(t tree.Tree) []string {
	p := o.programs[0]
	a := arguments{"--mpi=pmi2", "--kill-on-bad-exit", "--overcommit"}
	a.addIf(o.tolerant, "--kill-on-bad-exit=0", "--no-kill", "--wait=0")
	a.addIf(p.Count > 0, "--ntasks="+strconv.Itoa(p.Count))
	a.addIf(o.perHost > 0, "--ntasks-per-node="+strconv.Itoa(o.perHost))
	a.addIf(len(o.hosts) > 0, "--nodelist="+o.hostList(), "--nodes="+strconv.Itoa(len(o.hosts)))
	a.addIf(o.placement.Width > 0, "--cpus-per-task="+strconv.Itoa(o.placement.Width))
	a.addIf(o.placement.Given(), "--cpu-bind=none")
	a.addIf(o.placement.Cyclic, "--distribution=cyclic")
	a.addIf(o.streams.AllRead, "--input=all")
	a.addIf(!o.streams.AllRead, "--input="+cmp.Or(o.streams.Readers.String(), "none"))
	a.addIf(o.streams.Divide().Label, "--label")
	a.addIf(p.Dir != "", "--chdir="+absolute(p.Dir))
	return append(a, prefixed(t, p)...)
}

func (o *options) hydraArgs(t tree.Tree) []string {
	var a arguments
	a.addIf(o.tolerant, "-disable-auto-cleanup")
	a.addIf(len(o.hosts) > 0, "-hosts", o.hostList())
	a.addIf(o.perHost > 0, "-ppn", strconv.Itoa(o.perHost))
	a.addIf(o.perHost == 0 && o.placement.Cyclic, "-ppn", "1")
	output := o.streams.Divide()
	a.addIf(output.Label, "-prepend-rank")
	a = append(a, output.HydraFlags...)
	a.addIf(o.universeSize > 0, "-usize", strconv.Itoa(o.universeSize))
	for i, p := range o.programs {
		a.addIf(i > 0, ":")
		a.addIf(p.Count > 0, "-n", strconv.Itoa(p.Count))
		a.addIf(p.Dir != "", "-wdir", absolute(p.Dir))
		a = append(a, prefixed(t, p)...)
	}
	return a
}
