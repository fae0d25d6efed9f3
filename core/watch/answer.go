package watch

import (
	"time"

	"gompi/diag"
	"gompi/internal/door"
)

// lateThreads is how long an answer stays open for threads that were asleep at the question.
const lateThreads = 100 * time.Millisecond

// An answer grows as each waiting thread adds its call, which only that thread can trace.
type answer struct {
	question uint64
	calls    []diag.Call
	threads  map[int]bool
	expected int
	closes   time.Time
}

// Asked is for package progress.
func (w *Watch) Asked() {
	a, thread := &w.answer, door.ThreadID()
	if question := w.waitState.Asked.Load(); question != a.question {
		*a = answer{question, nil, map[int]bool{}, w.messages.Progress.Sleepers() + 1, time.Now().Add(lateThreads)}
	}
	if !a.threads[thread] {
		a.threads[thread] = true
		if call, ok := w.witness.Call(); ok {
			a.calls = append(a.calls, call)
			statement := w.witness.Statement()
			statement.Calls = a.calls
			if _, doubt := w.inspect(a.threads); doubt != "" {
				statement.Remark = "may yet be woken, as " + doubt
			}
			w.segment.SetAnswer(&w.waitState.Questions, a.question, diag.Encode(&statement))
		}
	}
	if len(a.calls) > 0 && len(a.threads) >= a.expected || time.Now().After(a.closes) {
		w.waitState.Answered.Store(a.question)
	}
}
