package binding

import (
	"slices"
	"strings"
	"time"

	"gompi/core/check"
	"gompi/core/comm"
	"gompi/core/tolerance"
	"gompi/diag"
	"gompi/internal/door"
)

// An auditor is the observer of mpiexec --check.
type auditor struct {
	*check.Checker
	unbuffered map[string]func(*frame) error // the stubs that stand in for the standard sends
	requests   map[word]*errand
	probed     map[word]*check.Receive // by the message's handle
	made       map[word]creation
	reported   map[string]bool
	hadSession bool
}

func newAuditor() *auditor {
	a := &auditor{unbuffered: map[string]func(*frame) error{}, requests: map[word]*errand{},
		probed: map[word]*check.Receive{}, made: map[word]creation{}, reported: map[string]bool{}}
	recycling.stopped = true // the checker remembers buffers
	a.Checker = check.New(process.Messages, a.report)
	a.hadSession = callOf(door.Current()).operation == "session_init"
	for standard, synchronous := range map[string]string{"send": "MPI_Ssend", "isend": "MPI_Issend", "send_init": "MPI_Ssend_init"} {
		a.unbuffered[standard] = stubs[numberOf(synchronous)]
	}
	tolerance.Observer = func(h *tolerance.Habit) { a.Tolerated(h, deed(functionName(door.Current()))) }
	whenIdle = append(whenIdle, a.CatchUp)
	beforeFinalize = append(beforeFinalize, a.finalize)
	return a
}

func (a *auditor) report(f diag.Finding) {
	if a.reported[f.Identity()] {
		return
	}
	a.reported[f.Identity()] = true
	told := tellLauncher(diag.Report{Finding: &f})
	if !told {
		printLines(f.Lines(diag.Plain))
	}
	if f.Severity == diag.Fatal {
		if told {
			door.Pause(time.Minute) // mpiexec ends the job, and has the last word
		}
		door.Abort(1, "ending the job, which cannot run on")
	}
}

// deed describes the current call.
func deed(text string) diag.Deed {
	return diag.Deed{Rank: process.Comms.World.Rank, Text: text, Site: callSite()}
}

func (a *auditor) observe(c call, stub func(*frame) error) (err error) {
	if phase != running {
		return stub(c.frame)
	}
	if synchronous := a.unbuffered[c.operation]; synchronous != nil {
		stub = synchronous
	}
	on := c.comm()
	switch {
	case c.chapter == "p2p":
		err = a.transfer(c, on, stub)
	case c.chapter == "request":
		err = a.request(c, stub)
	case on != nil && c.collective():
		a.agree(c, on)
		fallthrough
	default:
		err = stub(c.frame)
	}
	if err == nil {
		a.recordResults(c)
	}
	switch c.operation {
	case "comm_free", "comm_disconnect":
		if err == nil {
			a.Forget(on)
		}
	case "session_init":
		a.hadSession = true
	case "finalize", "session_finalize":
		if phase == finalized {
			a.reportRequests()
		}
	}
	return err
}

func (a *auditor) agree(c call, on *comm.Comm) {
	d, ok := c.collectiveData(on)
	if !ok {
		return
	}
	var details []string
	if d.Operand.Type != nil {
		details = append(details, "of "+check.Amount(d.Operand))
	}
	if d.Op != "" {
		details = append(details, "by "+d.Op)
	}
	if d.Root != "" {
		details = append(details, "with root "+d.Root)
	}
	d.Function, d.Blocking = c.name, c.form == blockingForm
	d.Deed = deed(strings.Join(slices.Concat([]string{c.name}, details, []string{"on", on.Label()}), " "))
	if o := objectAt(c, &ops, "op"); o != nil && d.Operand.Type != nil {
		_, _ = o.Bind(d.Operand.Type) // for the habits that it reports: a team binds only when the two change
	}
	if c.skips(on, d) {
		a.Skip(on, d.Deed)
	} else {
		a.Agree(on, d)
	}
}

// finalize runs after the program's delete callbacks, which may have tidied up.
func (a *auditor) finalize() error {
	for w := process.Messages.Progress.Waiter(); !process.Messages.Drained(); {
		w.Step()
	}
	a.Agree(process.Comms.World, check.Collective{Deed: deed("MPI_Finalize"), Function: "MPI_Finalize", Blocking: true})
	if !a.hadSession { // whose objects and messages may outlive this
		a.Unreceived()
		a.reportObjects()
	}
	a.CatchUp()
	return nil
}
