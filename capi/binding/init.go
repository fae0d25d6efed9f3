package binding

import (
	"golang.org/x/sys/unix"

	"gompi/capi/abi"
	"gompi/capi/libfabric"
	"gompi/core/api"
	"gompi/core/errs"
	"gompi/core/session"
	"gompi/internal/door"
	"gompi/internal/mem"
)

var (
	process api.Process
	// mainThread is the thread that called MPI_Init.
	mainThread int
)

func init() { process.OpenFabric, process.Joined = libfabric.Open, joined }

// joined is called once the process is a rank.
func joined() {
	// A program may never wait for the operations that complete at once. Only --check must tell them apart.
	if !process.Settings.Check {
		requests.share(process.Messages.Sent)
	}
	if startObservers(); process.Settings.Direct && !observers.Active() {
		door.OpenDirect(stubs, reportDirect)
	}
	process.BeforeFinalize = observers.Finalize
	defineEnvironmentAttributes()
}

var threadLevels = enum[session.ThreadLevel]{"thread level", errs.Arg, []choice[session.ThreadLevel]{
	{abi.ThreadSingle, session.ThreadSingle},
	{abi.ThreadFunneled, session.ThreadFunneled},
	{abi.ThreadSerialized, session.ThreadSerialized},
	{abi.ThreadMultiple, session.ThreadMultiple},
}}

func mpiInit(argc integer, argv mem.Addr) error {
	_, err := mpiInitThread(argc, argv, session.ThreadSingle)
	return err
}

func mpiInitThread(_ integer, _ mem.Addr, required session.ThreadLevel) (session.ThreadLevel, error) {
	provided, err := process.Init(required)
	if err == nil {
		mainThread = unix.Gettid()
		comms.define(abi.CommWorld, process.Comms.World)
		comms.define(abi.CommSelf, process.Comms.Self)
		process.Describe(infos.find(abi.InfoEnv))
	}
	return provided, err
}

func mpiFinalize() error {
	err := process.Finalize()
	comms.define(abi.CommWorld, nil)
	comms.define(abi.CommSelf, nil)
	return err
}

func mpiIsThreadMain() bool { return unix.Gettid() == mainThread }
