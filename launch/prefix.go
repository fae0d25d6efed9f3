package launch

import (
	"errors"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/settings"
	"gompi/internal/tree"
	"gompi/pmi"
)

// execPrefixed gives a rank of another launcher what mpiexec gives its own, and replaces this process
// with its program. It returns only if it cannot, or if the job is to outlive its ranks.
func execPrefixed(args []string, t tree.Tree, env environ) error {
	if len(args) > 0 && (args[0] == pmi.RunPacked || args[0] == pmi.FindPacked) {
		return execSpawned(args, t, env)
	}
	p := pmi.Program{Count: 1, Args: args}
	for len(p.Args) > 0 && isAssignment(p.Args[0]) {
		p.Env, p.Args = append(p.Env, p.Args[0]), p.Args[1:]
	}
	if len(p.Args) == 0 || strings.HasPrefix(p.Args[0], "-") {
		return statusError{errors.New("usage: " + tree.Prefix + " [NAME=VALUE]... program [arguments]"), statusUsage}
	}
	c, err := resolve(p, env)
	if err != nil {
		return err
	}
	return c.execAsRank(t, env)
}

// execSpawned serves the library when it spawns through another launcher.
func execSpawned(args []string, t tree.Tree, env environ) error {
	p, err := pmi.Unpack(args[1:])
	if err != nil {
		return err
	}
	c, err := resolve(p, env)
	switch {
	case args[0] == pmi.FindPacked && err != nil:
		_, err = os.Stdin.WriteString(err.Error())
	case args[0] == pmi.RunPacked && err == nil:
		if err = os.Chdir(p.Dir); err == nil {
			err = c.execAsRank(t, env)
		}
	}
	return err
}

func (c *command) execAsRank(t tree.Tree, env environ) error {
	c.redirect(t)
	c.trackHeap(t)
	if obstacle := c.obstacle(t); obstacle != "" && env.number("PMI_RANK") == 0 {
		say("%s", obstacle)
	}
	c.env = c.env.with(translateRank(env)...)
	if err := c.followOrders(); err != nil {
		return err
	}
	if s, _ := settings.Load(c.env.get); s.FaultTolerance && env.has("PMI_FD") {
		return c.runExpendable()
	}
	return cannotRun(c.Args[0], unix.Exec(c.file, c.Args, c.env))
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "/-")
}

// translateRank spells the rank that Hydra or Slurm gave this process in every launcher's variables.
func translateRank(env environ) []string {
	number := env.number
	rank, size := number("PMI_RANK"), number("PMI_SIZE")
	switch {
	case env.has("PMI_FD"):
	case env.has("PMIX_RANK") && env.has("SLURM_STEP_NUM_TASKS") && !env.has("OMPI_COMM_WORLD_RANK"): // srun --mpi=pmix
		rank, size = number("PMIX_RANK"), number("SLURM_STEP_NUM_TASKS")
	default:
		return nil
	}
	localRank, localSize := number("MPI_LOCALRANKID"), number("MPI_LOCALNRANKS")
	if localSize == 0 {
		localRank, localSize = number("SLURM_LOCALID"), tasksOnNode(env.get("SLURM_STEP_TASKS_PER_NODE"), number("SLURM_NODEID"))
	}
	return rankVariables(rank, size, localRank, localSize)
}

// tasksOnNode reads Slurm's list of counts, in which "2(x3),1" stands for 2, 2, 2, 1.
func tasksOnNode(list string, node int) int {
	for item := range strings.SplitSeq(list, ",") {
		count, repeat, _ := strings.Cut(strings.TrimSuffix(item, ")"), "(x")
		times, _ := strconv.Atoi(repeat)
		if node -= max(times, 1); node < 0 {
			tasks, _ := strconv.Atoi(count)
			return max(tasks, 1)
		}
	}
	return 1
}
