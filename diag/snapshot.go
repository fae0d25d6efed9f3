package diag

import (
	"time"

	"gompi/shmem"
)

// Any is a wildcard source or tag.
const Any = -1

// A Snapshot says what each rank of a job is doing.
type Snapshot struct {
	Statements []Statement
	// InDoubt says that a signal could end the deadlock that this shows.
	InDoubt bool
}

// A Statement is one rank's account of itself.
type Statement struct {
	Rank  int
	Calls []Call     // one for each thread that waits in MPI
	Held  []Envelope // the oldest messages that it has not received
	// Remark says why there is no call, or what else than MPI might set the rank going.
	Remark string
	// Unbuffered says that --check has made its sends synchronous.
	Unbuffered bool
	// Overfull is the bytes of unexpected messages that it holds, if it has no memory for more.
	Overfull int
}

// A Call is one that has not returned.
type Call struct {
	Function string
	Site     Site
	Detail   string // its root, window or the like
	// Own says that the operations are the call's own, and not those of requests that it was given.
	Own        bool
	Operations []Operation
	More       int // the operations that are left out
}

// An Operation is something that a call waits for.
type Operation struct {
	Kind Kind
	Envelope
	// Members lists the ranks of MPI_COMM_WORLD that a collective or a wildcard involves. It is
	// nil if that is all of them.
	Members []int
	Name    string // of one that is neither a send nor a receive
}

// A Kind is a kind of operation.
type Kind int

// The kinds.
const (
	Local Kind = iota
	Send
	Receive
	Joint // all members must take part
)

// An Envelope is the address of a message.
type Envelope struct {
	Comm       string
	Context    uint64
	Rank, Size int // this process's rank in the communicator, and the number of its peers
	Peer, Tag  int // in the communicator, or Any
	WorldPeer  int // or Any, which also stands for a process of another job
	Bytes      int
}

// Inquire asks every member of a segment for its statement, and waits for the answers until its
// patience is spent. Only ranks that are waiting in MPI give one. pause lets a little time pass.
func Inquire(segment *shmem.Segment, patience time.Duration, pause func()) *Snapshot {
	questions := make([]uint64, segment.Members())
	for member := range questions {
		questions[member] = segment.Ask(member)
	}
	snapshot, deadline := new(Snapshot), time.Now().Add(patience)
	for member, question := range questions {
		for segment.WaitState(member).Answered.Load() < question && !segment.Left(member) && time.Now().Before(deadline) {
			pause()
		}
	}
	for member, question := range questions {
		statement, err := Decode[Statement](segment.Answer(&segment.WaitState(member).Questions, question))
		switch {
		case err == nil:
		case segment.Done(member):
			statement = &Statement{Remark: "has finished with MPI"}
		default:
			statement = &Statement{Remark: "not waiting in MPI: it is computing, passing messages or stopped"}
		}
		statement.Rank = int(segment.Card(member).Rank)
		snapshot.Statements = append(snapshot.Statements, *statement)
	}
	return snapshot
}
