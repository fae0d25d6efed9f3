package binding

import (
	"slices"
	"strings"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/observe"
	"gompi/diag"
	"gompi/diag/callsite"
	"gompi/internal/door"
	"gompi/internal/mem"
)

var (
	// observers is nil until the process is a rank.
	observers *observe.Observers

	// While calls are observed, every entry of stubs is observedStub, and these have an entry for each function.
	plainStubs, unbufferedStubs []func(*frame) error
	described                   []*call.Function
)

// startObservers is called before the direct door opens. It replaces the stubs if calls must be
// recorded, so that a run without --check, --profile and --trace pays nothing for them.
func startObservers() {
	if process.Launcher != nil && process.Launcher.Ours {
		door.LeaveStacksToMpiexec()
	}
	if observers = observe.Start(process.Rank, host{}); !observers.Active() {
		return
	}
	recycling.stopped = process.Settings.Check || door.HasMemoryChecker() // their observers remember datatypes
	plainStubs, unbufferedStubs = slices.Clone(stubs), slices.Clone(stubs)
	for standard, synchronous := range map[string]string{"MPI_Send": "MPI_Ssend", "MPI_Isend": "MPI_Issend", "MPI_Send_init": "MPI_Ssend_init"} {
		unbufferedStubs[numberOf(standard)] = stubs[numberOf(synchronous)]
	}
	for i, f := range functions {
		stubs[i], described = observedStub, append(described, call.Describe(strings.TrimSuffix(f.name, "_fortran")))
	}
}

func observedStub(f *frame) error {
	stub, l := plainStubs[f.Function()], &layouts[f.Function()]
	if process.Phase != api.Running {
		return stub(f) //door:calls hotStub\w+
	}
	c := observers.Begin(described[f.Function()])
	l.readArguments(f, &c.Record)
	if observers.Enter(c); c.Unbuffered {
		stub = unbufferedStubs[f.Function()]
	}
	if l.status == 0 {
		c.Err = stub(f) //door:calls hotStub\w+
	} else {
		runWithStatus(stub, f, &f.Args[l.status-1], &c.Record)
	}
	l.readResults(f, &c.Record)
	err := c.Err
	observers.Leave(c)
	return err
}

// runWithStatus records the envelope that a call puts in its status, even if the program ignores that.
func runWithStatus(stub func(*frame) error, f *frame, at *word, c *call.Record) {
	const unset = -1 << 30
	var own mem.Addr
	if statusRef(*at) == 0 {
		if own = scratch.Alloc(mem.SizeOf[abi.Status]()); own == 0 {
			c.Err = stub(f) //door:calls hotStub\w+
			return
		}
		*at = word(own)
	}
	s := statusRef(*at).fields()
	before := s.Source
	s.Source = unset
	c.Err = stub(f) //door:calls hotStub\w+
	if s.Source == unset {
		s.Source = before
	} else if s.Source != abi.ProcNull {
		c.Matched = call.Envelope{Rank: int(s.Source), Tag: int(s.Tag)}
	}
	if own != 0 {
		scratch.Free(own, mem.SizeOf[abi.Status]())
	}
}

// host implements observe.Host.
type host struct{}

func (h host) Current(c *call.Record) bool {
	f := door.Current()
	if f.Function() >= len(functions) {
		return false
	}
	c.Reset(call.Describe(h.Function()))
	layouts[f.Function()].readArguments(f, c)
	return true
}

func (host) Function() string { return functionName(door.Current()) }

func (host) Site() diag.Site { return callsite.Current() }

func (host) Holds(object any) bool {
	n, _ := namingOf(object)
	return n.copies > 0
}
