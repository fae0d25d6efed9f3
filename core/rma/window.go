package rma

import (
	"cmp"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/p2p"
	"gompi/core/tolerance"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A Flavor says which call made a window.
type Flavor uint8

// The flavors.
const (
	Created Flavor = iota
	Allocated
	AllocatedShared
	Dynamic
)

// A Window is one rank's part of a window.
type Window struct {
	members []member // by rank
	epoch   epoch
	allOpen bool   // the epoch lets operations through to every member
	issued  bool   // an operation has been since the epoch began
	weight  uint32 // of the flushes since the last poll
	server

	flavor    Flavor
	local     bool // all ranks are on one host, so locks are shared words
	allDirect bool // and all memory is shared, so no operation is a packet
	lends     bool // another rank is on this host, and may map the program's memory
	helped    bool
	attentive bool // every synchronization polls, because operations may be packets or a member has failed

	service *Service
	self    *member
	comm    *comm.Comm // private
	channel p2p.Channel
	team    *coll.Team
	outbox
	tally
	failure    error
	substitute *control // for the control words of the members that are cut off

	targets   []*member // of Start, or those whose locks LockAll holds
	locks     int       // those that Lock holds
	lockQueue []lockRequest
	exposed   bool
	origins   int    // of Post
	completes uint32 // that earlier epochs have used

	location     shmem.Location   // of this rank's memory, or 0 if others cannot map it
	emptyRegions map[mem.Addr]int // how often each address is attached with size 0
	allocations  []mem.Addr
	held         []mem.Addr // of other ranks' memory
	hints        *info.Info

	errs.Scope
	Name string
}

// A member is a rank of the window, as this rank knows it.
type member struct {
	size, unit  int
	mapped      mem.Addr // where its memory is in this process, or 0
	mappedUnits uint     // how many whole units are there
	base        mem.Addr // where it is in its own
	control     *control // nil on another host
	rank        int
	access      access
	lock        LockType
	listed      bool // in tally.written

	// What this rank has sent it. Of the writes, the first `covered` are complete once all questions
	// are answered, and the first `counted` belong to closed rounds.
	writes, covered, counted int
	asked, answered          int

	posts    uint32  // that Start has used
	regions  regions // of a dynamic window
	detaches uint32  // that it had made when it described them
}

func (w *Window) peer(m *member) *p2p.Peer { return w.service.p2p.Peer(w.Group().Proc(m.rank)) }

// Size returns the number of ranks.
func (w *Window) Size() int { return len(w.members) }

// Group returns the window's ranks.
func (w *Window) Group() *group.Group { return w.channel.Peers }

// ExportGroup returns them for the program.
func (w *Window) ExportGroup() *group.Group { return w.comm.Export(w.comm.Group) }

// Comm returns the window's own communicator, on which --check compares the ranks' calls.
func (w *Window) Comm() *comm.Comm { return w.comm }

// Exposed reports whether an epoch of Post is open.
func (w *Window) Exposed() bool { return w.exposed }

// Flavor returns how the window was made.
func (w *Window) Flavor() Flavor { return w.flavor }

// Memory describes this rank's part.
func (w *Window) Memory() (base mem.Addr, size, unit int) {
	return w.self.base, w.self.size, w.self.unit
}

// SharedQuery describes a rank's memory, with size 0 if this rank cannot load from it. The null
// process stands for the first rank that has any, whether or not this one can load from it.
func (w *Window) SharedQuery(rank int) (base mem.Addr, size, unit int, err error) {
	if w.flavor == Dynamic {
		return 0, 0, 0, errs.New(errs.RMAFlavor, "a dynamic window has no memory of its own to query")
	}
	if uint(rank) >= uint(len(w.members)) {
		if err := w.checkNull(rank); err != nil {
			return 0, 0, 0, err
		}
		rank = w.firstWithMemory()
	}
	m := &w.members[rank]
	if m.mapped == 0 {
		return 0, 0, m.unit, nil
	}
	return m.mapped, m.size, m.unit, nil
}

func (w *Window) firstWithMemory() int {
	for rank := range w.members {
		if w.members[rank].size > 0 {
			return rank
		}
	}
	return 0
}

// CheckIdle returns an error if an epoch is open, so that the window cannot be freed.
func (w *Window) CheckIdle() error {
	if w.channel.Guard.Err() != nil || (w.exposed || w.checkNoEpoch() != nil) && w.channel.Guard.CheckAll() != nil {
		return nil // a failed window's epochs cannot be ended
	}
	err := w.checkNoEpoch()
	if err != nil && w.epoch != started && tolerance.FreeInEpoch.Tolerated() {
		err = w.endAbandonedEpoch()
	}
	return cmp.Or(err, w.checkNotExposed())
}

// Free is called by all ranks. A window that has failed is freed without waiting for the others to call it.
func (w *Window) Free() error {
	if err := w.CheckIdle(); err != nil {
		return err
	}
	// Every epoch has waited for its packets to be served, so after this none is on its way.
	if err := w.team.Barrier(); err != nil && w.channel.Guard.Err() == nil {
		return outOfStep(err)
	} else if err != nil {
		w.quiesce()
	}
	w.awaitDepartures()
	w.discard()
	return nil
}

// discard gives back all that the window holds, however much of it was made.
func (w *Window) discard() {
	_ = w.reviewHelper(false) // only hiring can fail
	w.stopListening()
	for rank := range w.members {
		w.forgetAll(&w.members[rank])
	}
	w.service.p2p.Space.Reclaim(w.self.base, w.location)
	delete(w.service.private, w)
	delete(w.service.windows, w)
	for _, addr := range w.held {
		w.service.p2p.Space.Release(addr)
	}
	for _, addr := range w.allocations {
		w.service.heap.free(addr)
	}
	if w.substitute != nil {
		w.service.p2p.Arena.Free(mem.Of(w.substitute), controlSize(len(w.members)))
	}
	w.comm.Free()
}
