package mpi

import (
	"errors"
	"runtime"
	"sync/atomic"

	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/observe"
	"gompi/core/session"
	"gompi/mpi/internal/cluster"
)

// A rank is one rank of a job: the process, or under RunLocal a goroutine with those that it starts.
type rank struct {
	api.Process
	world *Comm
	job   *localJob // nil unless the rank is one of RunLocal
	ended error     // what calls return once the rank has finished or its job has failed

	atExit []func()

	observers *observe.Observers
	observed  bool         // by --check, --profile or --trace
	held      map[any]bool // under --check, the objects that the program has yet to free
}

// nobody is the rank of a call on requests of which none has begun to run.
var nobody = new(rank)

var (
	fnInit     = describe("Run", "MPI_Init")
	fnFinalize = func() *call.Function {
		f := call.Describe("MPI_Finalize")
		f.Name = "the end of mpi.Run"
		return f
	}()
)

// launched is set once the process has joined a launcher's job, which it can do only once.
var launched atomic.Bool

// Run makes the process a rank of the job that mpiexec or another launcher started, and calls main with
// the communicator of all its ranks. Without a launcher the job has one rank.
//
// Run returns when main has returned nil on every rank. If main returns an error, or the job cannot
// start, Run prints the error and ends every rank with status 1, since the others may be waiting for
// this one.
func Run(main func(world *Comm) error) {
	r := new(rank)
	r.OpenFabric = cluster.Open
	err := r.init()
	if err == nil {
		launched.Store(r.Launcher != nil)
		err = main(r.world)
	}
	if err == nil {
		err = r.finalize()
	}
	if err != nil {
		r.abort(1, err.Error())
	}
}

func (r *rank) init() error {
	runtime.LockOSThread() // joining changes the thread's signal mask and CPUs, and then restores them
	defer runtime.UnlockOSThread()
	return r.begin(fnInit).call(func(*operation) error {
		if r.job == nil {
			if launched.Load() {
				return errors.New("a process that a launcher has started can call it only once")
			}
			s, _ := r.LoadSettings() // Init reports a bad value
			s.Spread = false         // which moves a thread in two steps, between which a goroutine may change threads
		}
		if _, err := r.Init(session.ThreadMultiple); err != nil {
			return err
		}
		policy := &r.Messages.Progress.Policy
		policy.CPUs = min(policy.CPUs, runtime.GOMAXPROCS(0))
		r.world = r.wrap(r.Comms.World)
		r.startObservers()
		return nil
	})
}

func (r *rank) finalize() error {
	if err := r.begin(fnFinalize).call(func(*operation) error { return r.Finalize() }); err != nil {
		return err
	}
	return r.begin(nil).call(func(*operation) error {
		for _, body := range r.atExit {
			body()
		}
		r.ended = ErrEnded
		return nil
	})
}

// abort returns only under RunLocal.
func (r *rank) abort(status int, message string) {
	_ = r.begin(nil).call(func(*operation) error { // it fails only if the job has ended
		engine.Abort(status, message)
		return nil
	})
}
