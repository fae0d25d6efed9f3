package render

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"gompi/diag"
)

// A Trace writes timelines as they come, in the Chrome trace format: each rank is a process.
type Trace struct {
	out       *bufio.Writer
	origin    time.Duration
	named     map[int]bool
	separator string
}

// NewTrace starts a trace whose times count from origin.
func NewTrace(w io.Writer, origin time.Duration) *Trace {
	t := &Trace{out: bufio.NewWriterSize(w, 1<<16), origin: origin, named: map[int]bool{}}
	fmt.Fprintf(t.out, `{"otherData":{"format":"gompi trace","version":%d},"displayTimeUnit":"ns","traceEvents":[`, Version)
	return t
}

func (t *Trace) event(format string, args ...any) {
	fmt.Fprintf(t.out, t.separator+"\n"+format, args...)
	t.separator = ","
}

// Add writes a rank's next calls. order is the rank's place in the viewer, and is its own.
func (t *Trace) Add(rank string, order int, timeline *diag.Timeline) {
	pid := order + 1 // viewers keep 0 for the kernel
	if !t.named[pid] {
		t.named[pid] = true
		t.event(`{"ph":"M","name":"process_name","pid":%d,"args":{"name":%s}}`, pid, quote(rank))
		t.event(`{"ph":"M","name":"process_sort_index","pid":%d,"args":{"sort_index":%d}}`, pid, order)
	}
	names := map[int][]byte{}
	for i, name := range timeline.Names {
		names[i] = quote(name)
	}
	arrows := timeline.Arrows
	for i, s := range timeline.Spans {
		if names[s.Function] == nil || names[s.Comm] == nil {
			continue
		}
		t.event(`{"ph":"X","name":%s,"pid":%d,"tid":%d,"ts":%.3f,"dur":%.3f,"args":{%s}}`,
			names[s.Function], pid, s.Thread, microseconds(s.Start-t.origin), microseconds(s.End-s.Start), argumentsOf(s, names))
		for ; len(arrows) > 0 && arrows[0].Span == i; arrows = arrows[1:] {
			t.arrowEnd(arrows[0], s, pid, names)
		}
	}
}

func argumentsOf(s diag.Span, names map[int][]byte) []byte {
	args := fmt.Appendf(nil, `"bytes":%d`, s.Bytes)
	if s.Peer >= 0 {
		args = fmt.Appendf(args, `,"peer":%d`, s.Peer)
	}
	if s.Tag >= 0 {
		args = fmt.Appendf(args, `,"tag":%d`, s.Tag)
	}
	if s.Comm != 0 {
		args = fmt.Appendf(args, `,"communicator":%s`, names[s.Comm])
	}
	if s.Calls > 1 {
		args = fmt.Appendf(args, `,"calls":%d`, s.Calls)
	}
	return args
}

// arrowEnd writes a flow event. A viewer attaches it to the slice that holds its time, so an arrow
// leaves just after its send begins, and arrives just before its receive ends.
func (t *Trace) arrowEnd(end diag.ArrowEnd, s diag.Span, pid int, names map[int][]byte) {
	const inside = 2 * time.Nanosecond
	phase, at := `"s"`, s.Start+inside
	if end.Received {
		phase, at = `"f","bp":"e"`, s.End-inside
	}
	if comm := names[end.Comm]; comm != nil {
		t.event(`{"ph":%s,"cat":"message","name":"tag %d","id":"%#x","pid":%d,"tid":%d,"ts":%.3f,"args":{"tag":%d,"communicator":%s}}`,
			phase, end.Tag, end.Message, pid, s.Thread, microseconds(at-t.origin), end.Tag, comm)
	}
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// Finish ends the trace, and returns the first error in writing it.
func (t *Trace) Finish() error {
	fmt.Fprintln(t.out, "\n]}")
	return t.out.Flush()
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return quoted
}
