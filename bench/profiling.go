package main

import "slices"

var profiledTasks = []task{{name: "empty-probe"}, sized("stream", 8), sized("put-flush", 8), smallMessage, sized("allreduce", 8)}

// profiling times short calls with and without --profile.
func (b *bench) profiling() error {
	plain, profiled := *b.libraries[0], *b.libraries[0]
	plain.name, profiled.name = "Plain", "`--profile`"
	profiled.launcher = slices.Concat(plain.launcher, []string{"--profile-file", "/dev/null"})
	libraries, tasks := []*library{&plain, &profiled}, b.selected(profiledTasks)
	return b.withJobs(libraries, shape{ranks: 2}, func(jobs []*job) error {
		results, err := measure(jobs, tasks, 3*b.rounds, b.turn)
		if err != nil {
			return err
		}
		b.table("The cost of a profile, 2 ranks", "", append(names(libraries), "Added, round by round")...)
		for i, r := range results {
			b.row(tasks[i].String(), append(r.cells(timeText), timeText(r[1].against(r[0], difference)))...)
		}
		return nil
	})
}
