package launch

import (
	"gompi/launch/placement"
	"gompi/shmem/topology"
)

// place returns the CPUs of each rank of a job, and says what the user should know of them. A spawned
// job is not bound.
func (l *launcher) place(j *job, commands []*command) ([]topology.Set, error) {
	policy := l.placement
	if j.Parent != "" {
		policy = placement.Policy{Unbound: true}
	}
	cpus, err := policy.Assign(l.machine, j.Size)
	if err != nil {
		return nil, statusError{err, statusUsage}
	}
	r, warned := rank{job: j}, false
	for _, c := range commands {
		threads := c.env.number("OMP_NUM_THREADS")
		for _, set := range cpus[r.number:][:c.Count] {
			if l.reportBindings {
				say("%v: %s", &r, placement.Describe(l.machine, set))
			}
			if threads > len(set) && !warned {
				l.remark(tooManyThreads, threads, &r, set)
				warned = true
			}
			r.number++
		}
	}
	return cpus, nil
}

const tooManyThreads = "OMP_NUM_THREADS is %d, but %v has only CPUs %s, so its threads will take turns; " +
	"run fewer threads or ranks, or see --cpus-per-rank and --bind-to"
