package session

import "gompi/core/errs"

// A Stage is a step in the life of the world model, which MPI_Init begins.
type Stage int

// The stages, in order.
const (
	Uninitialized Stage = iota
	Initialized
	Finalized
)

// A ThreadLevel is how freely a program means to call MPI from its threads. All levels work alike,
// as the engine's lock takes effect by itself when a second thread comes.
type ThreadLevel int

// The thread levels, in order.
const (
	ThreadSingle ThreadLevel = iota
	ThreadFunneled
	ThreadSerialized
	ThreadMultiple
)

var threadLevelNames = [...]string{"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE"}

func (l ThreadLevel) String() string { return threadLevelNames[l] }

// Init begins the world model.
func (r *Rank) Init(level ThreadLevel) error {
	switch r.Stage {
	case Initialized:
		return errs.New(errs.Other, "MPI is already initialized; MPI_Initialized tells whether it is")
	case Finalized:
		return errs.New(errs.Other, "MPI cannot be initialized again after MPI_Finalize; MPI_Session_init can be called at any time")
	case Uninitialized:
	}
	if err := r.enter(); err != nil {
		return err
	}
	r.Stage, r.Level = Initialized, level
	return nil
}

// Finalize ends the world model. It returns when every rank of the job has called it, since until
// then one may need this rank to answer. The caller has deleted the attributes of MPI_COMM_SELF.
func (r *Rank) Finalize() error {
	r.Comms.DetachAll(&r.Comms.WorldModel)
	if err := r.Comms.World.Farewell(); err != nil {
		return err
	}
	r.Stage = Finalized
	return r.leave()
}
