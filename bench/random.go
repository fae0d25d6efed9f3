package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	worstShown  = 12 // so many of the least leads are measured again, and printed
	briefRounds = 3
	mostDraws   = 1 << 20 // for cases that match -only
)

// A trial is a drawn case with its figures.
type trial struct {
	task   task
	result result
}

// random measures drawn cases briefly and the worst of them again, or else those that -case names.
func (b *bench) random(ranks int) error {
	var tasks []task
	for _, name := range b.named {
		tasks = append(tasks, task{name: name})
	}
	if len(tasks) > 0 {
		return b.compareTasks(fmt.Sprintf("Named cases, %d ranks", ranks), shape{ranks: ranks}, tasks, b.rounds, b.turnFor(ranks))
	}
	d := dice{rand.New(rand.NewPCG(b.seed, 0))}
	for i := 0; i < mostDraws && len(tasks) < b.cases; i++ {
		tasks = append(tasks, b.selected([]task{{name: d.draw(ranks)}})...)
	}
	trials, err := b.try(ranks, tasks)
	if len(trials) == 0 {
		return err
	}
	b.comparison(fmt.Sprintf("The worst of %d cases from -seed %d, %d ranks", len(trials), b.seed, ranks), b.able(ranks))
	var leads []float64
	for i, t := range trials {
		if leads = append(leads, t.result.lead()); i < worstShown {
			b.compare(t.task.name, t.result, timeText)
		}
	}
	fmt.Fprintf(b.out, "\nThe geometric mean of all the leads is %.2f, with none counted above %d. Repeat a case with -case NAME.\n",
		cappedMean(leads), leadCap)
	return err
}

// try returns the trials with the least lead first. A case that ends a job is reported, and new jobs
// go on with the others.
func (b *bench) try(ranks int, tasks []task) (trials []trial, faults error) {
	byLead := func(a, b trial) int { return cmp.Compare(a.result.lead(), b.result.lead()) }
	turn := b.turnFor(ranks) / 3
	for len(tasks) > 0 && b.ctx.Err() == nil {
		before := len(tasks)
		err := b.withJobs(b.able(ranks), shape{ranks: ranks}, func(jobs []*job) error {
			for len(tasks) > 0 {
				t := tasks[0]
				tasks = tasks[1:]
				results, err := measure(jobs, []task{t}, briefRounds, turn)
				if err != nil {
					return err
				}
				trials = append(trials, trial{t, results[0]})
			}
			slices.SortFunc(trials, byLead)
			for i, t := range trials[:min(worstShown, len(trials))] {
				results, err := measure(jobs, []task{t.task}, b.fewRounds(), turn)
				if err != nil {
					return err
				}
				trials[i].result = results[0]
			}
			return nil
		})
		if faults = errors.Join(faults, err); len(tasks) == before {
			break
		}
	}
	slices.SortFunc(trials, byLead)
	return trials, faults
}
