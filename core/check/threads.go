package check

import (
	"gompi/core/call"
	"gompi/core/session"
	"gompi/diag"
	"gompi/internal/door"
)

// boundByThreadLevel reports whether a call is checked against the thread level. Local calls are not,
// since the library's own threads run callbacks that may make them. Each session has a level of its own.
func (k *Checker) boundByThreadLevel(c *call.Record) bool {
	return k.rank.Level < session.ThreadMultiple && !k.rank.HadSession() &&
		(c.Kind != call.Other || c.Window != nil || c.File != nil || c.Operation == "finalize")
}

// enterThread reports a call that the thread level forbids. It returns a function that Leave must call.
func (k *Checker) enterThread(c *call.Record) (leave func()) {
	thread, level := door.ThreadID(), k.rank.Level
	if level < session.ThreadSerialized || c.Operation == "finalize" {
		if thread != k.mainThread {
			k.report(diag.Error, "a thread other than the main one calls MPI, at the level "+level.String(), k.deed(c.Name))
		}
		return nil
	}
	if other := k.inside; other.thread != 0 {
		if other.thread != thread {
			k.report(diag.Error, "two threads are in MPI at once, at the level "+level.String(), other.deed, k.deed(c.Name))
		}
		return nil
	}
	k.inside = visit{thread, k.deed(c.Name)}
	return func() { k.inside = visit{} }
}

// A visit is the outermost call that a thread is in.
type visit struct {
	thread int
	deed   diag.Deed
}
