package diag

import "time"

// A Layer is one kind of traffic.
type Layer int

// The layers.
const (
	PointToPoint Layer = iota
	Collective
	OneSided
	Layers // counts them
)

// A Profile is where one rank's time has gone so far.
type Profile struct {
	Elapsed time.Duration // since MPI was initialized
	InMPI   time.Duration // with at least one thread in a call
	Waiting time.Duration // the part of that in which nothing moved
	Usages  []Usage
	Flows   []Flow
	// Sizes counts messages by the number of bits in their size in bytes.
	Sizes [Layers][64]int
}

// A Usage sums the calls of one function from one site on one object.
type Usage struct {
	Function      string
	Site          Site // empty in a sum over sites that took little time
	Object        Object
	Calls, Bytes  int
	Time, Waiting time.Duration

	// WaitedFor holds the part of Waiting that is known to have been for a certain rank.
	WaitedFor []Delay
	// WaitedInCollective is the part spent in collective operations. A rank cannot see which of the
	// others came late, but mpiexec can, by comparing their waits.
	WaitedInCollective time.Duration
	// ComputedBefore sums, for a collective function, the time outside MPI since the collective call before each.
	ComputedBefore time.Duration
}

// A Delay is the time for which a rank of MPI_COMM_WORLD was waited for.
type Delay struct {
	Rank int
	Time time.Duration
}

// An Object is a communicator, window or file. Those that agree in all these fields count as one, so a
// program that duplicates a communicator in a loop does not fill its profile. The zero Object is none.
type Object struct {
	Name   string // the program's, or else such as "a communicator"
	MadeAt Site   // of one that the program has not named
	Size   int
	Digest uint64 // a hash of its processes, the same on each of them
}

// A Flow sums the messages between two ranks of the job.
type Flow struct {
	Layer           Layer
	From, To        int
	Messages, Bytes int
}

// MostSpans bounds one rank's part of a trace, which takes 100 to 300 bytes for each.
const MostSpans = 1_000_000

// A Timeline is a rank's next calls.
type Timeline struct {
	Names  []string // of functions and communicators; the first is empty
	Spans  []Span
	Arrows []ArrowEnd
	Full   bool // the rank has reached its limit, and records no more
}

// A Span is one call, or a run of calls of a function that polls.
type Span struct {
	Function, Comm int // indices in Names
	Thread         int
	Start, End     time.Duration // on the host's monotonic clock
	Calls, Bytes   int
	Peer           int // in MPI_COMM_WORLD, or Any if there is not just one
	Tag            int // or Any
}

// An ArrowEnd is where a message was sent, or where its receive was completed.
type ArrowEnd struct {
	Span      int    // an index in Spans
	Message   uint64 // the same at both ends
	Received  bool
	Comm, Tag int
}
