package profile

import (
	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/core/session"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/ticks"
)

// A Locator knows the place in the program from which the current call was made. A profile is fast
// only if equal sites share their bytes.
type Locator interface{ Site() diag.Site }

// A Profiler is one rank's.
type Profiler struct {
	rank    *session.Rank
	self    int // the rank in MPI_COMM_WORLD
	locator Locator
	send    func(diag.Report)
	meter   *progress.Meter
	started instant

	open           int  // the calls that are under way
	opened         mark // when there came to be any
	latest         *Measurement
	inMPI, waiting ticks.Ticks
	computed       ticks.Ticks // the time outside MPI, up to the last collective call
	unsent         bool        // a call has ended since the last Flush

	usages  usages
	objects objects
	traffic traffic
	tracer  *tracer // nil without --trace
}

// A Measurement is what the profiler keeps of a call while that is under way.
type Measurement struct {
	record  *call.Record
	entered mark
	comm    *comm.Comm // the call's, or that of its requests
	awaited awaitedRequests
}

// A mark is a reading of the time, and of the time that the rank has waited.
type mark struct{ time, waiting ticks.Ticks }

// New starts measuring. send takes a report to mpiexec.
func New(rank *session.Rank, locator Locator, send func(diag.Report)) *Profiler {
	p := &Profiler{rank: rank, self: rank.Comms.World.Rank, locator: locator, send: send, started: readClocks()}
	p.meter = rank.Messages.Progress.NewMeter(p)
	if rank.Settings.Trace {
		p.tracer = newTracer(p)
	}
	return p
}

func (p *Profiler) mark() mark {
	now := ticks.Now()
	return mark{now, p.meter.Pause(now)}
}

// Enter is called as a call begins.
func (p *Profiler) Enter(c *call.Record, m *Measurement) {
	m.record, m.comm, m.awaited.list = c, c.Comm, m.awaited.list[:0]
	for i := 0; i < len(c.Requests) && m.comm == nil; i++ {
		m.comm, _ = c.Requests[i].Owner.(*comm.Comm)
	}
	p.latest, m.entered = m, p.mark()
	if p.open++; p.open == 1 {
		p.opened = m.entered
	}
}

// Leave is called as a call ends.
func (p *Profiler) Leave(m *Measurement) {
	now, c := p.mark(), m.record
	if p.open--; p.open == 0 {
		p.inMPI += now.time - p.opened.time
		p.waiting += now.waiting - p.opened.waiting
	}
	p.latest, p.unsent = nil, true

	site := p.locator.Site() //door:calls binding\.\(\*host\)\.Site$
	u := p.usages.find(c.Function, site, p.objects.of(c, m.comm))
	bytes, peer := p.countTraffic(c, u)
	u.calls, u.bytes, u.time = u.calls+1, u.bytes+bytes, u.time+now.time-m.entered.time
	if waited := now.waiting - m.entered.waiting; waited > 0 {
		p.countWait(m, u, waited)
	}
	if u.collective {
		computed := now.time - p.started.ticks - p.inMPI
		u.computedBefore, p.computed = u.computedBefore+computed-p.computed, computed
	}
	if c.Made != nil || c.Freed != nil {
		door.Ordinary(func() { p.objects.update(c, site) })
	}
	if p.tracer != nil && !u.hidden {
		door.Ordinary(func() { p.tracer.add(m, u, now.time, bytes, peer) })
	}
	if !p.rank.Active() {
		door.Ordinary(p.Flush)
	}
}

// Flush sends the sums of the calls that have ended, and the timeline since the last Flush.
func (p *Profiler) Flush() {
	if p.unsent && p.rank.Settings.Profile {
		now := readClocks()
		rate := rateBetween(p.started, now)
		profile := &diag.Profile{Elapsed: now.clock - p.started.clock, InMPI: rate.duration(p.inMPI), Waiting: rate.duration(p.waiting),
			Usages: p.usages.report(rate), Sizes: p.traffic.sizes}
		for flow := range p.traffic.flows.Values() {
			profile.Flows = append(profile.Flows, *flow)
		}
		p.send(diag.Report{Profile: profile})
	}
	if p.unsent = false; p.tracer != nil {
		p.tracer.flush()
	}
}

// worldRank returns the rank in MPI_COMM_WORLD of a rank of a group, or diag.Any if it has none.
func (p *Profiler) worldRank(g *group.Group, rank int) int {
	if rank < 0 || rank >= g.Size() {
		return diag.Any
	}
	return p.worldRankOf(g.Proc(rank))
}

func (p *Profiler) worldRankOf(process group.Proc) int {
	if int(process) >= p.rank.Messages.JobSize() {
		return diag.Any
	}
	return int(process)
}
