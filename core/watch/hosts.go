package watch

import (
	"time"

	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/diag"
)

// This file extends the proof and the report to a job that spans hosts. Each host's first rank speaks
// for it, in active messages to and from rank 0 or the rank that was asked for a report.

// gatherTime is how long the hosts have to send their statements. Each may spend its patience, and
// each message may wait for a heartbeat.
const gatherTime = patience + 2*time.Second

// A message has one field set besides Number, which an answer repeats.
type message struct {
	Number uint64
	// Probe asks a host for its Tally, once it has been proven idle since the probe came.
	Probe bool
	Tally *tally
	// Inquiry asks a host for the Snapshot of its ranks.
	Inquiry  *inquiry
	Snapshot *diag.Snapshot
}

type inquiry struct{ Deadlocked bool }

// A tally sums the wait states of idle ranks.
type tally struct {
	Periods        uint64 // these only grow, so an equal sum means equal periods
	Sent, Received uint64 // packets between hosts
	Working        int    // the ranks that have not finished with MPI
	Wakers         int    // the ranks that a signal could wake
}

func (t *tally) add(other tally) {
	*t = tally{t.Periods + other.Periods, t.Sent + other.Sent, t.Received + other.Received, t.Working + other.Working, t.Wakers + other.Wakers}
}

// A wave is a probe of every host by rank 0.
type wave struct {
	number  uint64
	missing int // answers
	sum     tally
}

// hosts is the state of a host's first rank.
type hosts struct {
	firsts []group.Proc // the first rank of each host
	probe  uint64       // the number of the one to answer, or 0
	asked  []request    // the inquiries to answer

	wave     wave
	previous tally // the sum of the wave before
	verdict  bool  // a deadlock has been proven, and not yet reported

	gathering uint64 // the number of this rank's latest inquiry
	gathered  []*diag.Snapshot
}

type request struct {
	from group.Proc
	*message
}

func (w *Watch) joinHosts() {
	w.waitState.Spans.Store(true)
	seen := map[int]bool{}
	for proc := range group.Proc(w.messages.JobSize()) {
		if host := w.messages.HostOf(proc); !seen[host] && w.member == 0 {
			seen[host], w.firsts = true, append(w.firsts, proc)
		}
	}
	w.messages.HandleActive(p2p.WatchHandler, w.take)
}

func (w *Watch) post(m message, to ...group.Proc) {
	for _, proc := range to {
		w.messages.SendActive(proc, p2p.WatchHandler, diag.Encode(&m))
	}
}

func (w *Watch) take(from group.Proc, data []byte) {
	switch m, err := diag.Decode[message](data); {
	case err != nil: // another release of the library, which then takes no part
	case m.Probe:
		w.probe = m.Number
		w.read()
	case m.Tally != nil && m.Number == w.wave.number:
		w.count(*m.Tally)
	case m.Inquiry != nil:
		w.asked = append(w.asked, request{from, m})
	case m.Snapshot != nil && m.Number == w.gathering:
		w.gathered = append(w.gathered, m.Snapshot)
	}
}

// speakForHost follows each beat of a host's first rank.
func (w *Watch) speakForHost() {
	if w.messages.Self().Proc == 0 && w.wave.missing == 0 && !w.verdict {
		w.wave = wave{number: w.wave.number + 1, missing: len(w.firsts)}
		w.post(message{Number: w.wave.number, Probe: true}, w.firsts...)
	}
	if w.probe == 0 || !w.deadlocked() {
		return
	}
	// A rank that moves on meanwhile shows another period in the next wave, or does not beat.
	t := tally{Wakers: len(w.wakers())}
	for member, pulse := range w.reading {
		state := w.segment.WaitState(member)
		if t.add(tally{Periods: pulse.period, Sent: state.Sent.Load(), Received: state.Received.Load()}); !w.segment.Done(member) {
			t.Working++
		}
	}
	number := w.probe
	w.probe = 0
	w.post(message{Number: number, Tally: &t}, 0)
}

// count takes a host's answer to the current wave. If two waves agree, then every rank was idle
// between them, and the counts of packets are those of one moment.
func (w *Watch) count(t tally) {
	w.wave.sum.add(t)
	if w.wave.missing--; w.wave.missing > 0 {
		return
	}
	sum := w.wave.sum
	// Ranks that have all finished are only waiting for the launcher.
	if sum == w.previous && sum.Sent == sum.Received && sum.Working > 0 && (sum.Wakers == 0 || !w.warned) {
		w.verdict, w.proven, w.warned = true, sum.Wakers == 0, true
	}
	w.previous = sum
}

// Serve does the work of a job on several hosts that must not wait for the program to call MPI. It runs on a thread
// of the library's own, a few times a second. pause lets a little time pass, and polls the network.
func (w *Watch) Serve(pause func()) {
	w.answerHosts(pause)
	if job := &w.waitState.Job; job.Asked.Load() != job.Answered.Load() {
		question := job.Asked.Load()
		w.segment.SetAnswer(job, question, diag.Encode(w.gather(inquiry{}, pause)))
		job.Answered.Store(question)
	}
	if w.verdict {
		w.witness.Deadlocked(w.gather(inquiry{Deadlocked: true}, pause))
		w.verdict = false
	}
}

func (w *Watch) answerHosts(pause func()) {
	for ; len(w.asked) > 0; w.asked = w.asked[1:] {
		r, wakers := w.asked[0], w.wakers()
		snapshot := diag.Inquire(w.segment, patience, pause)
		if r.Inquiry.Deadlocked {
			explain(snapshot, wakers)
		}
		w.post(message{Number: r.Number, Snapshot: snapshot}, r.from)
	}
}

// gather returns the statements of all ranks of the job.
func (w *Watch) gather(question inquiry, pause func()) *diag.Snapshot {
	w.gathering, w.gathered = w.gathering+1, nil
	w.post(message{Number: w.gathering, Inquiry: &question}, w.firsts...)
	for deadline := time.Now().Add(gatherTime); len(w.gathered) < len(w.firsts) && time.Now().Before(deadline); pause() {
		w.answerHosts(pause)
	}
	all := &diag.Snapshot{InDoubt: question.Deadlocked && !w.proven}
	for rank := range w.messages.JobSize() {
		all.Statements = append(all.Statements, diag.Statement{Rank: rank, Remark: "on a host that does not answer"})
	}
	for _, part := range w.gathered {
		for _, s := range part.Statements {
			all.Statements[s.Rank] = s
		}
	}
	return all
}
