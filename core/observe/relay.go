package observe

import (
	"strconv"
	"time"

	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/core/session"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/shmem"
)

// A relay gathers the reports of a job that another launcher started. Every rank sends its reports to rank 0 as
// active messages, and rank 0 gives them to the collector. An empty message is a rank's last.
type relay struct {
	rank     *session.Rank
	messages *p2p.Endpoint
	awaited  int // reports for which no receipt has come

	// The rest is for rank 0.
	collector    *collector      // nil until it is needed
	clockOffsets []time.Duration // by host; nil unless a trace needs them
	finished     map[group.Proc]bool
}

// receiptTime is how long a rank waits for rank 0 to show a finding, which would be lost if the bug then
// crashed the job. In a job on one host, rank 0 hears of it only when it calls MPI.
const receiptTime = 3 * time.Second

// newRelay starts the collector at once if reports are expected, so that no run is lost to a bad path.
func newRelay(rank *session.Rank, expectsReports bool) *relay {
	r := &relay{rank: rank, messages: rank.Messages, finished: map[group.Proc]bool{}}
	if expectsReports {
		rank.BeforeDismissal = r.finish
		if r.isRoot() && !r.hasCollector() {
			door.AbortWithoutStack(1, "ending the job, whose results would be lost")
		}
	}
	if rank.Settings.Trace && r.messages.Spans() {
		var err error
		if r.clockOffsets, err = measureClocks(rank); err != nil {
			door.AbortWithoutStack(1, "comparing the hosts' clocks for the trace: "+err.Error())
		}
	}
	r.messages.HandleActive(p2p.ReportHandler, r.onReport)
	r.messages.HandleActive(p2p.ReceiptHandler, func(group.Proc, []byte) { r.awaited-- })
	return r
}

func (r *relay) isRoot() bool { return r.messages.Self().Proc == 0 }

// hasCollector starts the collector unless it runs, and reports whether it then does.
func (r *relay) hasCollector() bool {
	if r.collector == nil {
		r.collector = startCollector(r.rank)
	}
	return r.collector != nil
}

// send reports false if the caller must show the report itself. It does not return from one that ends the job,
// unless rank 0 fails to do that.
func (r *relay) send(report *diag.Report) bool {
	m := diag.Relayed{Report: string(diag.Encode(report)), Awaited: report.Deadlock != nil || report.Finding != nil}
	switch {
	case report.Deadlock != nil && !r.isRoot(): // rank 0 has exited, or it would have found the deadlock
		return false
	case report.Deadlock != nil && !report.Deadlock.InDoubt:
		m.Status = diag.StatusDeadlock
	case report.Finding != nil && report.Finding.Severity == diag.Fatal:
		m.Status = 1
	}
	if !m.Awaited {
		r.messages.SendActive(0, p2p.ReportHandler, diag.Encode(&m))
		return true
	}
	deadline := shmem.Now()
	if r.awaited++; r.awaited == 1 { // otherwise rank 0 has been waited for in vain, and is still away
		deadline += receiptTime
	}
	r.messages.SendActive(0, p2p.ReportHandler, diag.Encode(&m))
	// The checker may be in the middle of its work, so this keeps the engine, and runs no callback of the program's.
	for r.awaited > 0 && shmem.Now() < deadline && !r.messages.Faults.Gone(0) {
		if r.messages.FlushActive(); r.messages.Poll() {
			r.messages.Progress.Signal()
		} else {
			door.Pause(100 * time.Microsecond)
		}
	}
	return r.awaited == 0
}

func (r *relay) onReport(from group.Proc, data []byte) {
	if len(data) == 0 {
		r.finished[from] = true
		r.messages.Progress.Signal()
		return
	}
	m, err := diag.Decode[diag.Relayed](data)
	if err != nil || !r.hasCollector() {
		return
	}
	if m.Rank = int(from); r.clockOffsets != nil {
		m.ClockOffset = r.clockOffsets[r.messages.HostOf(from)]
	}
	switch {
	case !r.collector.give(m):
	case m.Status == diag.StatusDeadlock:
		r.collector.finish()
		door.AbortWithoutStack(m.Status, "ending the job for its deadlock")
	case m.Status != 0:
		r.collector.finish()
		door.AbortWithoutStack(m.Status, "ending the job, which cannot run on")
	case m.Awaited:
		r.messages.SendActive(from, p2p.ReceiptHandler, nil)
	}
}

// finish returns when this rank's reports have left, and on rank 0 when the results have been written.
func (r *relay) finish() {
	e := r.messages
	e.SendActive(0, p2p.ReportHandler, nil)
	w := e.Progress.Waiter()
	for !e.FlushActive() {
		w.Step()
	}
	if !r.isRoot() {
		return
	}
	for proc := range group.Proc(e.JobSize()) {
		for !r.finished[proc] && !e.Faults.Gone(proc) {
			w.Step()
		}
	}
	if status := r.collector.finish(); status != 0 {
		door.AtSuccessfulExit(func() {
			door.Settle(0, -1, 0) // without the launcher, the abort is a plain exit, and the other ranks run to their end
			door.AbortWithoutStack(status, "exiting with status "+strconv.Itoa(status)+" for what is reported above")
		})
	}
}
