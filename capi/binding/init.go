package binding

import (
	"os"

	"golang.org/x/sys/unix"

	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/session"
	"gompi/internal/descriptor"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/pmi"
)

var (
	// process is nil until the first MPI_Init or MPI_Session_init.
	process *session.Rank
	// mainThread is the thread that called MPI_Init.
	mainThread int
)

var threadLevels = enum[session.ThreadLevel]{"thread level", errs.Arg, []choice[session.ThreadLevel]{
	{abi.ThreadSingle, session.ThreadSingle},
	{abi.ThreadFunneled, session.ThreadFunneled},
	{abi.ThreadSerialized, session.ThreadSerialized},
	{abi.ThreadMultiple, session.ThreadMultiple},
}}

// joinJob makes the process a rank, unless it is one.
func joinJob() error {
	if process != nil {
		return nil
	}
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
	s, err := loadSettings()
	if err != nil {
		return errs.New(errs.Arg, "%s", err.Error())
	}
	if process, err = session.Start(launcher, s, openLibfabric); err != nil {
		return err
	}
	process.WarnOfMisspeltSettings(door.Environ(), os.Stderr)
	process.ShowTo(tools())
	startRunning()
	defineEnvironmentAttributes()
	return nil
}

// updatePhase follows the opening or closing of the world model or of a session.
func updatePhase() {
	if phase = finalized; process.Active() {
		phase = running
	}
}

func worldStage() session.Stage {
	if process == nil {
		return session.Uninitialized
	}
	return process.Stage
}

func mpiInit(argc integer, argv mem.Addr) error {
	_, err := mpiInitThread(argc, argv, session.ThreadSingle)
	return err
}

func mpiInitThread(_ integer, _ mem.Addr, required session.ThreadLevel) (session.ThreadLevel, error) {
	if err := joinJob(); err != nil {
		return required, err
	}
	if err := process.Init(required); err != nil {
		return process.Level, err
	}
	updatePhase()
	mainThread = unix.Gettid()
	comms.define(abi.CommWorld, process.Comms.World)
	comms.define(abi.CommSelf, process.Comms.Self)
	fallbackScope = process.Comms.Self
	process.Comms.World.Scope, process.Comms.Self.Scope = initialScope(), initialScope()
	if process.Parent != nil {
		process.Parent.Scope = initialScope()
	}
	process.Describe(infos.find(abi.InfoEnv))
	return required, nil
}

func mpiFinalize() error {
	if process.Stage != session.Initialized {
		return errs.New(errs.Other, "MPI_Init has not been called, or MPI_Finalize has been already")
	}
	// A callback that fails keeps neither the others from running nor the other ranks waiting.
	err := discardAttributes(process.Comms.Self)
	err = firstError(err, discardAttributes(process.Comms.World))
	observers.Finalize()
	err = firstError(err, process.Finalize())
	updatePhase()
	comms.define(abi.CommWorld, nil)
	comms.define(abi.CommSelf, nil)
	fallbackScope = nil
	return raise(process.Comms.Self, err)
}

func mpiInitialized() bool { return worldStage() != session.Uninitialized }

func mpiFinalized() bool { return worldStage() == session.Finalized }

func mpiQueryThread() session.ThreadLevel {
	if process.Stage == session.Uninitialized {
		return session.ThreadMultiple // only sessions are open, and they work at any level
	}
	return process.Level
}

func mpiIsThreadMain() bool { return unix.Gettid() == mainThread }
