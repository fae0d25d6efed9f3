package binding

import (
	"gompi/core/errs"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// phase says whether the functions that are not marked "anytime" may be called.
var phase = unborn

const (
	unborn = iota
	running
	finalized
)

// scratch is memory that C may be given, as Go's stacks may not.
var scratch mem.Arena

// startRunning is called once the process is a rank.
func startRunning() {
	// A program may never wait for the operations that complete at once. Only --check must tell them apart.
	if !process.Settings.Check {
		requests.share(process.Messages.Sent)
	}
	if startObservers(); process.Settings.Direct && !observers.Active() {
		door.OpenDirect(stubs, reportDirect)
	}
	phase = running
}

//go:noinline
func notRunning() error {
	if phase == finalized {
		return errs.New(errs.Other, "MPI has been finalized")
	}
	return errs.New(errs.Other, "MPI is not initialized; call MPI_Init or MPI_Session_init first")
}
