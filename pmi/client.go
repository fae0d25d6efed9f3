package pmi

import (
	"errors"

	"gompi/internal/mem"
	"gompi/internal/settings"
)

// A Client is a rank's connection to its launcher. Its methods block, and are for one thread at a time.
type Client struct {
	Rank, Size   int
	Appnum       int    // which of the launcher's programs this is; -1 if it does not say
	UniverseSize int    // how many processes could usefully run; -1 if it does not say
	Ours         bool   // the launcher is gompi's: all the ranks are on one host
	Parent       string // in a spawned job, the port at which its parents wait

	// C ends the job by one of these, as it must be able to from a signal handler.
	FD        int      // PMI-1's socket, to which it writes "cmd=abort exitcode=N\n"; or -1
	PMIxAbort mem.Addr // the function PMIx_Abort, or 0

	protocol
}

// A protocol is what start-up needs of any launcher.
type protocol interface {
	// Put publishes any bytes, which every rank can get after the next barrier. The key is a short
	// word of letters and hyphens, which a rank uses once.
	Put(key, value string) error
	// Get returns the value that a rank put before the last barrier.
	Get(rank int, key string) (string, error)
	// Barrier returns when every rank of the job has called it.
	Barrier() error
	// BarrierWhile waits for all ranks too, but publishes nothing, and calls work again and again meanwhile.
	BarrierWhile(work func()) error
	// Finalize tells the launcher that the process may now exit.
	Finalize() error
	// Rejoin takes Finalize back. Not every launcher still listens by then.
	Rejoin() error

	// placement returns a number for the host of each rank, or nil if the launcher does not say.
	placement() []int
	// spawn starts a job from each program's Count, Args and Host.
	spawn(programs []Program) error
	// These are the launcher's name service. Keys and values are words of base 64.
	publish(key, value string) error
	unpublish(key string) error
	lookUp(key string) (string, error)
}

// Connect joins the job that the environment describes. It returns nil and no error if the process
// is a job of its own: no launcher started it, or it is the child of a rank. A process that was meant
// to have peers and cannot reach them gets an error.
func Connect(getenv func(name string) string) (*Client, error) {
	c, err := connect(getenv)
	if c != nil && !c.Ours {
		c.Parent = getenv(ParentVariable)
	}
	return c, err
}

func connect(getenv func(name string) string) (*Client, error) {
	switch s, _ := settings.Load(getenv); {
	case s.Singleton:
		return nil, nil
	case getenv("PMI_FD") != "":
		return connectPMI1(getenv)
	case startedWithPMIx(getenv):
		return connectPMIx(getenv)
	}
	return nil, refuseOtherLaunchers(getenv)
}

// ours returns the connection to gompi's launcher, for the requests that no other serves.
func (c *Client) ours() (*pmi1, error) {
	if p, ok := c.protocol.(*pmi1); ok && c.Ours {
		return p, nil
	}
	return nil, errors.New("only gompi's mpiexec offers this, and another launcher started the job")
}
