package api

import (
	"os"

	"gompi/core/attr"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/session"
	"gompi/core/tolerance"
	"gompi/core/tool"
	"gompi/internal/descriptor"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/internal/settings"
	"gompi/pmi"
)

// A Process is MPI as one process sees it, from before MPI_Init until after MPI_Finalize. The zero
// value is ready, though it can only join a job on one host.
type Process struct {
	// Rank is nil until the first MPI_Init or MPI_Session_init.
	*session.Rank
	Phase      Phase
	Codes      Codes
	Attributes attr.Store

	// OpenFabric opens the network, for a job that spans hosts.
	OpenFabric session.OpenProvider

	triedToJoin bool
	// Joined, if not nil, is called once, when the process has become a rank.
	Joined func()
	// BeforeFinalize, if not nil, runs in Finalize after the program's own delete callbacks, while MPI works.
	BeforeFinalize func()

	world         *comm.Comm // from Init until Finalize
	settings      *settings.Settings
	settingsFault error
	tools         *tool.Interface
}

// A Phase says whether the functions that need an initialized library may be called.
type Phase int

// The phases. A process is Running while the world model or any session is open.
const (
	NotStarted Phase = iota
	Running
	Finished
)

// NotRunning is the error of a call that was made too early or too late.
//
//go:noinline
func (p *Process) NotRunning() error {
	if p.Phase == Finished {
		return errs.New(errs.Other, "MPI has been finalized")
	}
	return errs.New(errs.Other, "MPI is not initialized; call MPI_Init or MPI_Session_init first")
}

// LoadSettings reads the environment the first time that it is called. The settings are usable even
// beside an error, which describes the bad values that were passed over.
func (p *Process) LoadSettings() (*settings.Settings, error) {
	if p.settings == nil {
		p.settings, p.settingsFault = settings.Load(door.Getenv())
	}
	return p.settings, p.settingsFault
}

// PeekSettings returns the settings without fixing them, as the program may yet change its environment.
func (p *Process) PeekSettings() *settings.Settings {
	if p.settings != nil {
		return p.settings
	}
	s, _ := settings.Load(door.Getenv()) // MPI_Init reports a bad value
	return s
}

// Tools returns the tool interface, whether or not a tool has initialized it.
func (p *Process) Tools() *tool.Interface {
	if p.tools == nil {
		s, _ := p.LoadSettings() // MPI_Init reports a bad value
		p.tools = tool.New(s)
	}
	return p.tools
}

// ReachMpiexec is for a process that is about to abort before it has tried to become a rank. It reports whether
// gompi's launcher has started it, and now listens, so as to name the line at fault.
func (p *Process) ReachMpiexec() bool {
	getenv := door.Getenv()
	if p.triedToJoin || getenv("PMI_FD") == "" {
		return false
	}
	launcher, _ := pmi.Connect(getenv) // without it, the process prints its own stack
	if launcher != nil {
		door.Settle(launcher.Rank, launcher.FD, 0)
	}
	return launcher != nil && launcher.Ours
}

// join makes the process a rank of its launcher's job, unless it is a rank.
func (p *Process) join() error {
	if p.Rank != nil {
		return nil
	}
	p.triedToJoin = true
	defer descriptor.Reserve()() // for PMIx too
	launcher, err := pmi.Connect(door.Getenv())
	if err != nil {
		return errs.New(errs.Other, "%s", err.Error())
	}
	// From here on an abort reaches the launcher, which must end the ranks that wait for this one.
	if launcher == nil {
		door.Settle(0, -1, 0)
	} else {
		door.Settle(launcher.Rank, launcher.FD, launcher.PMIxAbort)
	}
	s, err := p.LoadSettings()
	if err != nil {
		return errs.New(errs.Arg, "%s", err.Error())
	}
	rank, err := session.Start(launcher, s, p.OpenFabric)
	if err != nil {
		return err
	}
	rank.WarnOfMisspeltSettings(door.Environ(), os.Stderr)
	p.Become(rank)
	return nil
}

// Become makes the process a rank that was assembled elsewhere, such as one of several goroutines.
// Init then needs no launcher.
func (p *Process) Become(rank *session.Rank) {
	p.Rank, p.settings = rank, rank.Settings
	p.ShowTo(p.Tools())
	if p.Joined != nil {
		p.Joined()
	}
	p.Phase = Running
}

// updatePhase follows the opening or closing of the world model or of a session.
func (p *Process) updatePhase() {
	if p.Phase = Finished; p.Active() {
		p.Phase = Running
	}
}

// Init begins the world model, and returns the thread level in force.
func (p *Process) Init(required session.ThreadLevel) (session.ThreadLevel, error) {
	if err := p.join(); err != nil {
		return required, err
	}
	if err := p.Rank.Init(required); err != nil {
		return p.Level, err
	}
	p.updatePhase()
	p.world = p.Comms.World
	p.Comms.World.Scope, p.Comms.Self.Scope = p.initialScope(), p.initialScope()
	if p.Parent != nil {
		p.Parent.Scope = p.initialScope()
	}
	return required, nil
}

// Finalize ends the world model, in the order that the standard lays down.
func (p *Process) Finalize() error {
	if p.Stage != session.Initialized {
		return errs.New(errs.Other, "MPI_Init has not been called, or MPI_Finalize has been already")
	}
	// A callback that fails keeps neither the others from running nor the other ranks waiting.
	err := p.Attributes.Discard(p.Comms.Self)
	err = FirstError(err, p.Attributes.Discard(p.Comms.World))
	if p.BeforeFinalize != nil {
		p.BeforeFinalize()
	}
	err = FirstError(err, p.Rank.Finalize())
	p.updatePhase()
	p.world = nil
	return Raise(p.Comms.Self, err)
}

func (p *Process) Initialized() bool { return p.Rank != nil && p.Stage != session.Uninitialized }
func (p *Process) Finalized() bool   { return p.Rank != nil && p.Stage == session.Finalized }

func (p *Process) QueryThread() session.ThreadLevel {
	if p.Stage == session.Uninitialized {
		return session.ThreadMultiple // only sessions are open, and they work at any level
	}
	return p.Level
}

// SessionInit opens a session whose error handler is that of first.
func (p *Process) SessionInit(hints *info.Info, first *errs.Scope) (*session.Session, error) {
	if err := first.Handler.Suits("session"); err != nil {
		return nil, err
	}
	if err := p.join(); err != nil {
		return nil, err
	}
	defer p.updatePhase()
	s, err := p.Open(hints)
	if err == nil {
		s.Scope = *first
	}
	return s, err
}

func (p *Process) SessionFinalize(s *session.Session) error {
	defer p.updatePhase()
	return s.Finalize()
}

func (p *Process) FreeMem(base mem.Addr) error {
	if p.Phase == NotStarted || p.Phase == Finished && !tolerance.LateFreeMem.Tolerated() {
		return p.NotRunning()
	}
	return p.Windows.FreeMem(base)
}

// SharesClock reports whether all ranks of the job read one clock, which is MPI_WTIME_IS_GLOBAL.
func (p *Process) SharesClock() bool {
	for job, rank := p.Comms.Job(), 0; rank < job.Size(); rank++ {
		if p.Messages.HostOf(job.Proc(rank)) != 0 {
			return false
		}
	}
	return true
}
