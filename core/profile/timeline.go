package profile

import (
	"time"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/ticks"
)

const (
	// batch is the number of spans or ends of arrows at which a timeline is sent.
	batch = 1 << 14
	// pollGap is the longest pause between two polls that are shown as one span.
	pollGap = 100 * time.Microsecond
)

// A tracer collects a rank's calls, and sends them on in batches.
type tracer struct {
	profiler *Profiler
	arrows   arrows

	next    diag.Timeline // until it is sent, its times are in ticks
	indices map[string]int
	labels  map[uint64]int // by the communicator's context, for those that have no name
	began   instant        // the batch
	pollGap ticks.Ticks
	polling bool // the last span may grow
	spans   int
	thread  int
}

func newTracer(p *Profiler) *tracer {
	door.Pause(pollGap)
	t := &tracer{profiler: p, arrows: newArrows(), began: readClocks()}
	t.pollGap = ticks.Ticks(rate(pollGap) / rateBetween(p.started, t.began))
	t.reset()
	return t
}

func (t *tracer) reset() {
	t.next = diag.Timeline{Names: []string{""}, Spans: t.next.Spans[:0], Arrows: t.next.Arrows[:0]}
	t.indices, t.labels, t.polling = map[string]int{}, map[uint64]int{}, false
}

func (t *tracer) indexOf(name string) int {
	if t.indices[name] == 0 {
		t.indices[name], t.next.Names = len(t.next.Names), append(t.next.Names, name)
	}
	return t.indices[name]
}

func (t *tracer) labelOf(c *comm.Comm) int {
	if c == nil {
		return 0
	}
	if c.Name != "" {
		return t.indexOf(c.Name)
	}
	if t.labels[uint64(c.Context)] == 0 {
		t.labels[uint64(c.Context)] = t.indexOf(c.Label())
	}
	return t.labels[uint64(c.Context)]
}

func (t *tracer) add(m *Measurement, u *usage, end ticks.Ticks, bytes, peer int) {
	if t.spans > diag.MostSpans {
		return
	}
	if t.thread == 0 || door.Shared() {
		t.thread = door.ThreadID()
	}
	c := m.record
	span := diag.Span{Function: t.indexOf(c.Name), Comm: t.labelOf(m.comm), Thread: t.thread,
		Start: time.Duration(m.entered.time), End: time.Duration(end), Calls: 1, Bytes: bytes, Peer: peer, Tag: diag.Any}
	t.addEnvelope(&span, c)
	if !t.extendLast(&span) {
		if t.spans++; t.spans > diag.MostSpans {
			t.next.Full = true
			t.flush()
			return
		}
		t.next.Spans = append(t.next.Spans, span)
	}
	arrows := len(t.next.Arrows)
	if c.Err == nil && !c.Refused {
		t.findArrows(c, u)
	}
	t.polling = u.polls && len(t.next.Arrows) == arrows
	if max(len(t.next.Spans), len(t.next.Arrows)) >= batch {
		t.flush()
	}
}

// addEnvelope gives a span the tag of what the call sends, or else the source and tag of what it receives.
func (t *tracer) addEnvelope(span *diag.Span, c *call.Record) {
	switch {
	case c.Refused || c.Comm == nil:
	case c.To.Named():
		span.Tag = c.To.Tag
	case c.Matched.Named():
		span.Peer, span.Tag = t.profiler.worldRank(c.Comm.Peers, c.Matched.Rank), c.Matched.Tag
	case c.From.Named():
		span.Peer, span.Tag = t.profiler.worldRank(c.Comm.Peers, c.From.Rank), max(c.From.Tag, diag.Any)
	}
}

// extendLast merges a poll into the span of the polls just before it, and reports whether it could.
func (t *tracer) extendLast(span *diag.Span) bool {
	if !t.polling {
		return false
	}
	last := &t.next.Spans[len(t.next.Spans)-1]
	if last.Function != span.Function || last.Thread != span.Thread || ticks.Ticks(span.Start-last.End) >= t.pollGap {
		return false
	}
	last.End, last.Comm, last.Peer, last.Tag = span.End, span.Comm, span.Peer, span.Tag
	last.Calls++
	return true
}

// flush sends what has been collected. The clock's rate drifts, so each batch is converted by its own.
func (t *tracer) flush() {
	if len(t.next.Spans) == 0 && !t.next.Full {
		return
	}
	ended := readClocks()
	rate := rateBetween(t.began, ended)
	onClock := func(at time.Duration) time.Duration {
		return t.began.clock + rate.duration(ticks.Ticks(at)-t.began.ticks)
	}
	for i := range t.next.Spans {
		span := &t.next.Spans[i]
		span.Start, span.End = onClock(span.Start), onClock(span.End)
	}
	t.profiler.send(diag.Report{Timeline: &t.next})
	t.began = ended
	t.reset()
}
