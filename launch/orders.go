package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/hostname"
	"gompi/launch/placement"
	"gompi/launch/stdio"
	"gompi/shmem/topology"
)

// ordersVariable carries orders, as JSON, from mpiexec to gompi-exec.
const ordersVariable = "_GOMPI_ORDERS"

// orders are what each rank arranges for itself when another launcher runs the job. Flags then mean
// the same on several hosts as on one.
type orders struct {
	Placement     placement.Policy `json:",omitzero"`
	Streams       stdio.Plan       `json:",omitzero"`
	Report, Quiet bool             `json:",omitzero"`
	JobName       string
}

// delegate prepares the options for another launcher.
func (o *options) delegate() error {
	switch {
	case o.onlyReport:
		return errors.New("--do-not-launch is not offered across hosts")
	case len(o.streams.Readers) > 1:
		return errors.New("across hosts, --stdin takes one rank, all or none")
	}
	// As Open MPI does, take the other hosts to be like this one.
	o.perHost = cmp.Or(o.placement.PerHost(topology.Read(topology.System, topology.Allowed())), o.perHost)
	if len(o.programs) == 1 && o.programs[0].Count == 0 {
		o.programs[0].Count = cmp.Or(o.listedRanks(), o.perHost*len(o.hosts))
	}
	output := o.streams.Divide()
	for _, lost := range output.Lost {
		o.remark("%s is not offered across hosts", lost)
	}
	own := output.AtRank
	if !o.placement.Given() && !o.reportBindings && own.Files == [2]stdio.Pattern{} && own.Writers == nil && !own.Merge {
		return nil
	}
	text, err := json.Marshal(orders{o.placement, own, o.reportBindings, o.quiet, "gompi." + newID()})
	for i := range o.programs {
		o.programs[i].Env = append(o.programs[i].Env, ordersVariable+"="+string(text))
	}
	return err
}

// newID returns a name that no other launcher on this host has had.
func newID() string {
	return strconv.Itoa(os.Getpid()) + "." + strconv.FormatInt(time.Now().UnixNano(), 36)
}

// followOrders prepares this process to become the rank.
func (c *command) followOrders() error {
	text := c.env.get(ordersVariable)
	if text == "" {
		return nil
	}
	c.env = c.env.without(ordersVariable)
	var o orders
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		return fmt.Errorf("%s: %w", ordersVariable, err)
	}
	source := stdio.Source{JobName: o.JobName, Rank: c.env.number("PMI_RANK"), Size: c.env.number("PMI_SIZE")}
	if err := o.bind(source.Rank, c.env); err != nil {
		return statusError{err, statusUsage}
	}
	streams, err := stdio.NewRouter(o.Streams).Open(source)
	for fd := 1; fd <= 2 && err == nil; fd++ {
		if own := int(streams.Files[fd].Fd()); own != fd {
			err = unix.Dup3(own, fd, 0)
		}
	}
	return err
}

func (o *orders) bind(number int, env environ) error {
	machine, err := o.Placement.Machine()
	if err != nil {
		return err
	}
	cpus := topology.CPUsOf(machine.Cores) // the other launcher's choice
	if o.Placement.Given() {
		o.Placement.List.Narrow(number)
		local := max(env.number("MPI_LOCALRANKID"), 0)
		sets, err := o.Placement.Assign(machine, max(env.number("MPI_LOCALNRANKS"), local+1))
		if err != nil {
			return err
		}
		cpus = sets[local]
		runtime.LockOSThread()  // exec keeps the CPUs of the thread that calls it
		_ = topology.Bind(cpus) // where a sandbox forbids it, the job still runs
	}
	name := fmt.Sprintf("rank %d on %s", number, hostname.Here())
	if o.Report {
		say("%s: %s", name, placement.Describe(machine, cpus))
	}
	if threads := env.number("OMP_NUM_THREADS"); threads > len(cpus) && number == 0 && !o.Quiet {
		say(tooManyThreads, threads, name, cpus)
	}
	return nil
}
