package mpi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/core/session"
	"gompi/diag"
	"gompi/internal/mem"
	"gompi/internal/settings"
	"gompi/shmem"
	"gompi/shmem/topology"
)

// grace is how long the ranks of a job that has failed have to answer a question, and to return.
const grace = time.Second

// A localJob is the ranks of one call of RunLocal.
type localJob struct {
	ranks    []*rank
	segment  *shmem.Segment
	deadline time.Time // of the context, or zero

	failed   chan struct{} // closed when err is set
	err      error
	findings []error // the errors that --check has found
}

// arenas has the scratch memory of ranks that have ended, for later ones, since an arena is never unmapped.
var arenas []mem.Arena

// unwinding is the panic that takes a call out of the engine when its rank has ended. operation.run recovers it.
type unwinding struct{}

// RunLocal runs a job whose ranks are goroutines of this process, and calls main on each. It is meant
// for tests and examples: the ranks take turns at the library, so it is no way to be fast.
//
// It returns the first error of any rank, and then every call of the others gives [ErrEnded]. A deadlock
// is such an error, which matches [ErrDeadlock]. So is the end of ctx. Both say where each rank waits.
func RunLocal(ctx context.Context, ranks int, main func(world *Comm) error) error {
	j := &localJob{failed: make(chan struct{})}
	j.deadline, _ = ctx.Deadline()
	var err error
	if locked(func() { err = j.assemble(ranks) }); err != nil {
		return &callError{"mpi.RunLocal", err}
	}
	var goroutines sync.WaitGroup
	for number, r := range j.ranks {
		goroutines.Go(func() { j.run(number, r, main) })
	}
	returned := make(chan struct{})
	go func() {
		goroutines.Wait()
		close(returned)
	}()
	select {
	case <-returned:
	case <-j.failed:
	case <-ctx.Done():
		snapshot := diag.Inquire(j.segment, grace, func() { time.Sleep(time.Millisecond) })
		locked(func() { j.end(report(context.Cause(ctx), context.Cause(ctx).Error(), snapshot)) })
	}
	select {
	case <-returned:
		j.close()
	case <-time.After(grace): // some rank is busy outside MPI, and may yet touch its windows
	}
	locked(func() { err = errors.Join(append(j.findings, j.err)...) })
	return err
}

func (j *localJob) assemble(ranks int) error {
	if ranks < 1 || ranks > shmem.MaxMembers {
		return errs.New(errs.Arg, "there cannot be %d ranks; give 1 to %d", ranks, shmem.MaxMembers)
	}
	s, err := settings.Load(os.Getenv)
	if err != nil {
		return errs.New(errs.Arg, "%s", err.Error())
	}
	s.Spins, s.Spread, s.Profile, s.Trace = 0, false, false, false // a rank that spins would keep the lock from the one it waits for
	cards, here, cpus := make([]shmem.Card, ranks), topology.Here(), topology.Allowed()
	for number := range cards {
		cards[number] = shmem.NewCard(number, here, cpus)
	}
	if j.segment, err = shmem.Create(shmem.NewJob(), cards, shmem.GeometryFor(ranks)); err != nil {
		return err
	}
	for number := range ranks {
		r := &rank{job: j}
		r.Become(session.Assemble(p2p.NewEndpoint(j.segment, nil, number, s)))
		if last := len(arenas) - 1; last >= 0 {
			r.Messages.Arena, arenas = arenas[last], arenas[:last]
		}
		j.ranks = append(j.ranks, r)
	}
	return nil
}

func (j *localJob) run(number int, r *rank, main func(*Comm) error) {
	err := errors.New("its goroutine exited") // as t.Fatal makes it
	defer func() {
		if err != nil {
			locked(func() { j.end(fmt.Errorf("rank %d: %w", number, err)) })
		}
	}()
	if failure := r.init(); failure != nil {
		err = failure
	} else if err = main(r.world); err == nil {
		err = r.finalize()
	}
}

// end fails the job, unless it has failed.
func (j *localJob) end(err error) {
	if j.err == nil {
		j.err = err
		close(j.failed)
		j.endRanks()
	}
}

// endRanks has the calls that are under way unwind.
func (j *localJob) endRanks() {
	for _, r := range j.ranks {
		r.ended = ErrEnded
		r.Messages.Progress.WakeAll()
	}
}

func (r *rank) unwindIfEnded() {
	if r.ended != nil && r.job != nil {
		panic(unwinding{})
	}
}

// close frees the job's memory, once the goroutines that the ranks have left behind are out of the engine.
func (j *localJob) close() {
	for closed := false; !closed; {
		locked(func() {
			j.endRanks()
			if slices.ContainsFunc(pool.all, func(o *operation) bool { return o.underWay() && o.rank.job == j }) {
				return
			}
			for _, o := range pool.all {
				if o.rank != nil && o.rank.job == j { // a request that nobody has waited for
					o.arguments = arguments{fn: o.fn, err: ErrEnded, started: true}
				}
			}
			for _, r := range j.ranks {
				arenas = append(arenas, r.Messages.Arena)
			}
			_, closed = j.segment.Destroy(), true // nothing is lost with a file in memory
		})
		if !closed {
			time.Sleep(time.Millisecond)
		}
	}
}

// hear takes what a rank would tell mpiexec.
func (j *localJob) hear(told diag.Report) {
	switch f := told.Finding; {
	case told.Deadlock != nil && !told.Deadlock.InDoubt:
		j.end(report(ErrDeadlock, told.Deadlock.DeadlockHeadline(), told.Deadlock))
	case told.Deadlock != nil:
		fmt.Fprintln(os.Stderr, "gompi:", report(nil, told.Deadlock.DeadlockHeadline(), told.Deadlock))
	case f != nil && f.Severity == diag.Warning:
		fmt.Fprintln(os.Stderr, "gompi:", strings.Join(f.Lines(diag.Plain), "\n"))
	case f != nil && f.Severity == diag.Error:
		j.findings = append(j.findings, errors.New(strings.Join(f.Lines(diag.Plain), "\n")))
	case f != nil:
		j.end(errors.New(strings.Join(f.Lines(diag.Plain), "\n")))
		engine.current.rank.unwindIfEnded()
	}
}

// A hangError says where each rank waits.
type hangError struct {
	cause error
	text  string
}

func report(cause error, headline string, snapshot *diag.Snapshot) error {
	return &hangError{cause, strings.Join(append([]string{headline}, snapshot.Lines(diag.Plain)...), "\n")}
}

func (e *hangError) Error() string { return e.text }
func (e *hangError) Unwrap() error { return e.cause }
