package profile

import (
	"slices"
	"time"

	"gompi/diag"
	"gompi/internal/door"
)

const (
	batch = 1 << 14
	// pollGap is the longest pause between two polls that are shown as one span.
	pollGap = 100 * time.Microsecond
)

// A Timeline collects a rank's calls, and sends them on in batches.
type Timeline struct {
	Send func(*diag.Timeline)

	next   diag.Timeline
	spans  int
	thread int
}

func (t *Timeline) add(c Call, start, end time.Duration) {
	if t.spans > diag.MostSpans {
		return
	}
	if t.thread == 0 || door.Shared() {
		t.thread = door.ThreadID()
	}
	function := slices.Index(t.next.Functions, c.Function)
	if n := len(t.next.Spans); n > 0 && c.Polls {
		if last := &t.next.Spans[n-1]; last.Function == function && last.Thread == t.thread && start-last.End < pollGap {
			last.End = end
			last.Calls++
			return
		}
	}
	if t.spans++; t.spans > diag.MostSpans {
		t.next.Full = true
		t.Flush()
		return
	}
	if function < 0 {
		function, t.next.Functions = len(t.next.Functions), append(t.next.Functions, c.Function)
	}
	t.next.Spans = append(t.next.Spans, diag.Span{Function: function, Thread: t.thread, Start: start, End: end, Calls: 1, Bytes: c.Bytes, Peer: c.Peer})
	if len(t.next.Spans) == batch {
		t.Flush()
	}
}

// Flush sends what has been collected.
func (t *Timeline) Flush() {
	if len(t.next.Spans) > 0 || t.next.Full {
		t.Send(&t.next)
		t.next.Spans, t.next.Full = t.next.Spans[:0], false
	}
}
