package observe

import (
	"fmt"
	"os"
	"strings"
	"time"

	"gompi/core/call"
	"gompi/core/check"
	"gompi/core/group"
	"gompi/core/profile"
	"gompi/core/session"
	"gompi/core/watch"
	"gompi/diag"
	"gompi/internal/door"
)

// A Host is the binding through which the program calls MPI.
type Host interface {
	// Current fills a record with the current thread's call. It reports false on a thread of the library's own.
	Current(c *call.Record) bool
	// Function returns the name of the function that the current thread is in.
	Function() string
	// Site returns the place in the program from which the current call was made.
	Site() diag.Site
	// Holds reports whether the program has yet to free an object that was a record's Made.
	Holds(object any) bool
}

// Observers are the diagnostics of one rank. Begin, Enter and Leave work behind the direct door.
type Observers struct {
	Watch *watch.Watch
	// Hear, if set, takes what would be told to mpiexec. It must not return from a fatal finding.
	Hear func(diag.Report)

	rank     *session.Rank
	host     Host
	checker  *check.Checker    // nil without --check
	profiler *profile.Profiler // nil without --profile and --trace
	memory   *memoryObserver   // nil without AddressSanitizer and valgrind
	relay    *relay            // nil unless another launcher than mpiexec started the job
	calls    []*Call           // one for each call that was ever under way at the same time as the others
}

// A Call is the record of a call that is under way.
type Call struct {
	call.Record
	open     bool
	accesses accesses
	errand   *check.Errand
	measured profile.Measurement
}

// Start has the rank watched for hangs, and starts the observers that its settings ask for.
func Start(rank *session.Rank, host Host) *Observers {
	o := &Observers{rank: rank, host: host}
	o.Watch = watch.Start(rank.Messages, witness{o})
	rank.OnHeartbeat = o.Watch.Serve
	if s := rank.Settings; rank.Launcher != nil && !rank.Launcher.Ours {
		o.relay = newRelay(rank, s.Check || s.Profile || s.Trace)
	}
	if !rank.Settings.ShowBuffers {
		door.IgnoreMemoryChecker()
	} else if door.HasMemoryChecker() {
		o.memory = &memoryObserver{map[int]accesses{}}
	}
	if rank.Settings.Check {
		o.checker = check.New(rank, host, o.report)
	}
	if rank.Settings.Profile || rank.Settings.Trace {
		o.profiler = profile.New(rank, host, func(r diag.Report) { o.tell(r) })
		if rank.Launcher == nil && rank.Comms.World.Rank == 0 {
			printLines([]string{"a profile or a trace needs a launcher to collect it; there will be none"})
		}
	}
	return o
}

// Active reports whether every call must be recorded.
func (o *Observers) Active() bool { return o.checker != nil || o.profiler != nil || o.memory != nil }

// Begin returns an empty record of a call of f.
func (o *Observers) Begin(f *call.Function) *Call {
	i := 0
	for i < len(o.calls) && o.calls[i].open {
		i++
	}
	if i == len(o.calls) {
		o.calls = door.Append(o.calls, door.New[Call]())
	}
	c := o.calls[i]
	c.Reset(f)
	c.open = true
	return c
}

// Enter comes just before the call runs. It may wait for other ranks.
func (o *Observers) Enter(c *Call) {
	if o.memory != nil {
		door.Ordinary(func() { c.accesses = o.memory.enter(&c.Record) })
	}
	if o.profiler != nil {
		o.profiler.Enter(&c.Record, &c.measured)
	}
	if o.checker != nil {
		door.Ordinary(func() { c.errand = o.checker.Enter(&c.Record) })
	}
}

// Leave comes just after the call has run, and takes the record back.
func (o *Observers) Leave(c *Call) {
	if o.checker != nil {
		door.Ordinary(func() { o.checker.Leave(&c.Record, c.errand) })
	}
	if o.profiler != nil {
		o.profiler.Leave(&c.measured)
	}
	if o.memory != nil {
		door.Ordinary(func() {
			o.memory.leave(&c.Record, c.accesses)
			door.Collect() // a program may make only hot calls
		})
	}
	if c.open = false; o.relay != nil && !o.rank.Active() {
		door.Ordinary(o.depart)
	}
}

// depart completes the finalization that has waited for the last reports.
func (o *Observers) depart() {
	if err := o.rank.Depart(); err != nil {
		door.Abort(1, err.Error())
	}
}

// Finalize is part of MPI_Finalize. It follows the program's delete callbacks, which may have tidied up.
func (o *Observers) Finalize() {
	if o.checker != nil {
		o.checker.Finalize()
	}
}

// report passes on what --check has to say, and does not return from a fatal finding.
func (o *Observers) report(r diag.Report) {
	f, told := r.Finding, o.tell(r)
	if f != nil && !told {
		printLines(f.Lines(diag.Plain))
	}
	if f != nil && f.Severity == diag.Fatal {
		if told {
			door.Pause(time.Minute) // mpiexec ends the job, and has the last word
		}
		door.Abort(1, "ending the job, which cannot run on")
	}
}

// tell reports false unless mpiexec or a collector has been told.
func (o *Observers) tell(report diag.Report) bool {
	if o.Hear != nil {
		o.Hear(report)
		return true
	}
	if o.relay != nil {
		return o.relay.send(&report)
	}
	l := o.rank.Launcher
	return l != nil && l.Ours && l.Report(diag.Encode(&report)) == nil
}

func printLines(lines []string) { fmt.Fprintln(os.Stderr, "gompi:", strings.Join(lines, "\n")) }

// worldRank returns the rank in MPI_COMM_WORLD of a group's member, or diag.Any if it has none.
func (o *Observers) worldRank(g *group.Group, rank int) int {
	if rank < 0 || rank >= g.Size() || int(g.Proc(rank)) >= o.rank.Messages.JobSize() {
		return diag.Any
	}
	return int(g.Proc(rank))
}
