package p2p

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"

	"gompi/core/fault"
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/core/tool"
	"gompi/internal/mem"
	"gompi/internal/settings"
	"gompi/shmem"
)

// An Endpoint is one rank's end of all its messages: its peers, matching queues and transfers.
type Endpoint struct {
	Progress *progress.Loop
	Segment  *shmem.Segment
	// Space lets the other ranks of the host map this rank's buffers, and maps theirs.
	Space    *shmem.Space
	Settings *settings.Settings
	// Arena is the rank's scratch memory.
	Arena    mem.Arena
	Counters tool.Counters
	// Sent is a request that is always complete. It stands for every operation that completed at
	// once, and has the status of a receive from the null process.
	Sent *request.Request
	// PeerFailed, if set, is called for a process of another job that exited without finalizing, unless
	// the job tolerates that.
	PeerFailed func(group.Proc)
	// Faults knows which processes have failed, and which communicators are revoked.
	Faults fault.Monitor

	jobSize    int
	network    *Network     // nil until another host is to be reached
	members    []group.Proc // the ranks on this host, if the job spans hosts
	inbox      *shmem.Inbox
	polls      uint32
	choresMask uint32   // one less than the polls between two calls of doChores
	following  mem.Addr // the payload after the one being handled, to prefetch; or 0
	self       *Peer
	peers      []*Peer // by process; nil until first used
	bySlot     []*Peer // by the slot of their ring in the inbox
	others     otherJobs
	exits      exitWatch

	active      activeMessages
	posted      postedQueue
	unexpected  unexpectedQueue
	peeked      Message // describes the message that a probe last found in a ring
	congested   []*Peer // the senders that are under back-pressure
	overflow    overflow
	heldEvents  heldEvents
	accepted    transferList // receives that sent a CTS, but could still pull their data
	inbound     int          // their total size
	recallable  transferList // the sends in stage recallable
	pollsWaited int          // since that list was last empty
	longSends   int          // sends of several packets that are under way
	copying     int          // receives in stage copying

	transfers     []*Transfer // every one, by the index in its id
	freeTransfers *Transfer
	byContext     contextIndex
	messages      [][]Message // every one, so that the collector sees those that only C refers to
	freeMessages  *Message
	freeExchanges *exchange
	backlogged    int // peers with a backlog

	eagerLimit       int
	alwaysKernelCopy bool
	tuning           tuning
	fresh            Context // the state of FreshContext
}

// sleepTime is how long a waiting rank sleeps before it polls without having been woken.
const sleepTime = 250 * time.Millisecond

// throttledYielding limits yielding under a CPU quota to about the cost of a sleep. A yield that
// finds its CPU idle returns at once, and so burns the quota that the awaited rank needs.
const throttledYielding = 20 * time.Microsecond

// NewEndpoint returns the endpoint of one rank. network is nil if the segment's members are the
// whole job.
func NewEndpoint(segment *shmem.Segment, network *Network, rank int, s *settings.Settings) *Endpoint {
	e := &Endpoint{
		Segment:          segment,
		Settings:         s,
		network:          network,
		jobSize:          segment.Members(),
		bySlot:           make([]*Peer, segment.Members()+shmem.MaxGuests),
		eagerLimit:       s.EagerLimit,
		alwaysKernelCopy: s.KernelCopy == "always",
		tuning:           tuningFor(cpuid.CPU.VendorID, segment.Oversubscribed()),
		choresMask:       pollsPerReview - 1,
		fresh:            Context(rand.Uint64()),
	}
	policy := progress.WaitPolicy{Spins: s.Spins, Yielding: time.Duration(s.YieldTime) * time.Microsecond, Sleep: sleepTime, CPUs: segment.CPUsEach(),
		Asynchronous: s.AsyncProgress}
	if s.FaultTolerance {
		e.choresMask, policy.Sleep = pollsPerLook-1, tolerantSleepTime
	}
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
	e.exits.endpoint, e.exits.job.Task = e, &e.exits
	e.Faults.Init(e.Progress, &e.exits, group.Proc(rank), s.FaultTolerance)
	e.Faults.Observe(e.reviewTransfers)
	e.Sent = request.Evergreen(e.Progress)
	e.self = e.addMember(group.Proc(rank), group.Proc(rank))
	return e
}

// Self returns this process as a peer of its own.
func (e *Endpoint) Self() *Peer { return e.self }

// JobSize returns the number of ranks in this job. They are the processes from 0 to JobSize()-1.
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

// Drained reports whether every packet that this rank owes has been handed to a transport.
func (e *Endpoint) Drained() bool { return e.backlogged == 0 && e.copying == 0 }

// Sending reports whether any send is incomplete, even one whose request was freed. It visits every
// transfer, so it is meant for finalization.
func (e *Endpoint) Sending() bool {
	return !e.Drained() || slices.ContainsFunc(e.transfers, func(t *Transfer) bool { return t.stage >= queued })
}
