package p2p

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"

	"gompi/core/group"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/core/tool"
	"gompi/internal/mem"
	"gompi/internal/settings"
	"gompi/shmem"
)

// An Endpoint is one rank's end of all its messages.
type Endpoint struct {
	Progress *progress.Loop
	Segment  *shmem.Segment
	// Space offers this rank's buffers to the other ranks of the host, and reaches theirs.
	Space    *shmem.Space
	Settings *settings.Settings
	// Arena is the rank's scratch memory.
	Arena    mem.Arena
	Counters tool.Counters
	// Sent is the request of every operation that completed at once, and has no status but that of the null process.
	Sent *request.Request
	// PeerFailed, if set, hears of a process of another job that exited without finishing with MPI.
	PeerFailed func(group.Proc)

	jobSize   int
	network   *Network     // nil for a job on one host
	members   []group.Proc // the ranks on this host, if there is a network
	inbox     *shmem.Inbox
	polls     uint32
	following mem.Addr // the payload after the one being handled, or 0
	self      *Peer
	peers     []*Peer // by process; nil until first used
	bySlot    []*Peer
	others    otherJobs

	posted      postedQueue
	unexpected  unexpectedQueue
	peeked      Message // describes the message that a probe last found in a ring
	congested   []*Peer
	overflow    overflow
	heldEvents  heldEvents
	accepted    transferList // the receives that a kernel copy could finish
	inbound     int          // their bytes
	recallable  transferList // the sends whose tickets nobody is known to have claimed
	pollsWaited int          // since that list was last empty
	longSends   int          // under way

	transfers     []*Transfer // all, by the index in their ids
	freeTransfers *Transfer
	byContext     contextIndex
	messages      [][]Message // all, so that the collector sees those that only a caller holds
	freeMessages  *Message
	freeExchanges *exchange
	backlogged    int // peers

	eagerLimit int
	kernelCopy kernelCopyPolicy
	tuning     tuning
	fresh      Context
}

// slumber is how long a rank sleeps before it looks around unasked.
const sleepTime = 250 * time.Millisecond

// throttledYielding is about what a sleep costs. A yield that finds its CPU idle comes straight back,
// and so spends the quota that the awaited rank needs.
const throttledYielding = 20 * time.Microsecond

// NewEndpoint returns the engine of one rank. Without a network, the segment's members are all the job.
func NewEndpoint(segment *shmem.Segment, network *Network, rank int, s *settings.Settings) *Endpoint {
	e := &Endpoint{
		Segment:    segment,
		Settings:   s,
		network:    network,
		jobSize:    segment.Members(),
		bySlot:     make([]*Peer, segment.Members()+shmem.MaxGuests),
		eagerLimit: s.EagerLimit,
		kernelCopy: kernelCopyPolicyOf(s.KernelCopy),
		tuning:     tuningFor(cpuid.CPU.VendorID, segment.Oversubscribed()),
		fresh:      Context(rand.Uint64()),
	}
	policy := progress.WaitPolicy{Spins: s.Spins, Yielding: time.Duration(s.YieldTime) * time.Microsecond, Sleep: sleepTime}
	if network != nil {
		e.jobSize, policy.Sleep = len(network.Hosts), networkSleepTime
		for member := range segment.Members() {
			e.members = append(e.members, group.Proc(segment.Card(member).Rank))
		}
	}
	member, _ := e.Member(group.Proc(rank))
	e.inbox, e.peers = segment.Inbox(member), make([]*Peer, e.jobSize)
	e.Space = segment.NewSpace(member, s.ShareBuffers)
	if segment.Oversubscribed() {
		policy.Spins = 0
	}
	if segment.Throttled() {
		policy.Yielding = min(policy.Yielding, throttledYielding)
	}
	e.Progress = progress.New(e.inbox.WakeWord(), policy)
	e.Progress.Source = e
	if s.Spread {
		e.Progress.Home = segment.HomeOf(member)
	}
	e.Sent = request.Evergreen(e.Progress)
	e.self = e.addMember(group.Proc(rank), group.Proc(rank))
	return e
}

// Self returns this process as a peer of its own.
func (e *Endpoint) Self() *Peer { return e.self }

// JobSize returns the number of ranks in this process's job, which are the first processes.
func (e *Endpoint) JobSize() int { return e.jobSize }

// Oversubscribed reports whether this host's ranks outnumber their CPUs. All of them get the same answer.
func (e *Endpoint) Oversubscribed() bool { return e.Segment.Oversubscribed() }

// WorldContext returns the context that all ranks of the job start from.
func (e *Endpoint) WorldContext() Context { return Context(e.Segment.Job()) }

// FreshContext returns a context that no process has had before.
func (e *Endpoint) FreshContext() Context {
	e.fresh++
	return e.fresh.Derive(saltFresh)
}

// Drained reports whether every packet that this rank owes is in a ring.
func (e *Endpoint) Drained() bool { return e.backlogged == 0 }

// Sending reports whether any message still needs this rank, one whose request was freed included.
// It looks at every transfer, so it is for finalizing.
func (e *Endpoint) Sending() bool {
	return !e.Drained() || slices.ContainsFunc(e.transfers, func(t *Transfer) bool { return t.stage >= queued })
}
