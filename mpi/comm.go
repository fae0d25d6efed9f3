package mpi

import (
	"fmt"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/errs"
)

// A Comm is a communicator: a group of ranks whose messages are kept apart from all others.
type Comm struct {
	owner      *rank
	state      *comm.Comm // nil once freed
	rank, size int
}

var (
	fnDup         = describe("Comm.Dup", "MPI_Comm_dup")
	fnSplit       = describe("Comm.Split", "MPI_Comm_split")
	fnSplitShared = describe("Comm.SplitShared", "MPI_Comm_split_type")
	fnSetName     = describe("Comm.SetName", "MPI_Comm_set_name")
	fnFree        = describe("Comm.Free", "MPI_Comm_free")
)

// Rank returns the number of this rank, from 0.
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.size }

// Dup returns a new communicator of the same ranks. It is collective. A library should use its own,
// and so should each goroutine that runs collectives beside another.
func (c *Comm) Dup() (*Comm, error) { return c.derive(fnDup, (*comm.Comm).Dup) }

// Split returns a communicator of the ranks that give the same color, ordered by key and then by rank.
// It is collective. A rank that gives a negative color gets nil.
func (c *Comm) Split(color, key int) (*Comm, error) {
	return c.derive(fnSplit, func(c *comm.Comm) (*comm.Comm, error) { return c.Split(max(color, comm.NoColor), key) })
}

// SplitShared returns a communicator of the ranks on this host. It is collective.
func (c *Comm) SplitShared() (*Comm, error) {
	return c.derive(fnSplitShared, func(c *comm.Comm) (*comm.Comm, error) { return c.SplitByType(comm.SplitShared, 0, nil) })
}

// SetName gives the communicator the name by which reports call it.
func (c *Comm) SetName(name string) error {
	return c.begin(fnSetName).call(func(o *operation) error {
		o.comm.Name = name
		return nil
	})
}

// Free gives the communicator up. Operations that have begun on it still complete.
func (c *Comm) Free() error {
	o := c.begin(fnFree)
	if o.err == nil && c == c.owner.world {
		o.err = errs.New(errs.Comm, "the world cannot be freed")
	}
	o.more().freed = o.comm
	return o.call(func(o *operation) error {
		c.state = nil
		o.comm.Free()
		return nil
	})
}

// Abort ends every rank of the job at once, with an exit status. Returning an error from the function
// given to [Run] does the same with status 1. Under [RunLocal] it ends the job, and then returns.
func (c *Comm) Abort(status int) {
	c.owner.abort(status, fmt.Sprint("mpi.Comm.Abort was called with status ", status))
}

// rankOrNil lets a nil communicator be refused like any other bad argument.
func (c *Comm) rankOrNil() *rank {
	if c == nil {
		return nil
	}
	return c.owner
}

func (c *Comm) begin(fn *call.Function) *operation {
	o := c.rankOrNil().begin(fn)
	if o.err == nil {
		if o.comm = c.state; o.comm == nil {
			o.err = errs.New(errs.Comm, "the communicator has been freed")
		}
	}
	return o
}

// derive runs a collective constructor, which gives some ranks nil.
func (c *Comm) derive(fn *call.Function, construct func(*comm.Comm) (*comm.Comm, error)) (derived *Comm, err error) {
	err = c.begin(fn).call(func(o *operation) error {
		state, err := construct(o.comm)
		if err == nil && state != nil {
			derived, o.more().made = o.rank.wrap(state), state
		}
		return err
	})
	return derived, err
}

func (r *rank) wrap(state *comm.Comm) *Comm { return &Comm{r, state, state.Rank, state.Size()} }
