package binding

import (
	"golang.org/x/sys/unix"

	"gompi/capi/abi"
	"gompi/capi/libfabric"
	"gompi/core/api"
	"gompi/core/errs"
	"gompi/core/session"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/hostname"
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
	if startObservers(); process.Settings.Direct && !process.Settings.Check {
		door.OpenDirect(stubs, reportDirect)
	}
	door.Stress(process.Settings.GCStress)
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

func init() {
	switch abi.Name {
	case "MPICH":
		tolerance.Current = tolerance.MPICH
	case "Open MPI":
		tolerance.Current = tolerance.OpenMPI
	}
	preparations = append(preparations, func() { stubs[numberOf("MPI_Init_thread")] = tolerantInitThread })
}

// tolerantInitThread mends the arguments of MPI_Init_thread, and tells of that once there can be an observer.
func tolerantInitThread(f *frame) error {
	var shown []*tolerance.Habit
	required, provided := &f.Args[2], &f.Args[3]
	if _, unknown := threadLevels.arg(*required); unknown != nil && tolerance.UnknownThreadLevel.Applies() {
		*required, shown = min(max(*required, abi.ThreadSingle), abi.ThreadMultiple), append(shown, tolerance.UnknownThreadLevel)
	}
	if *provided == 0 && tolerance.NullProvided.Applies() {
		unread := borrowCells()
		defer unread.giveBack()
		*provided, shown = unread.address(0), append(shown, tolerance.NullProvided)
	}
	err := stubInitThread(f)
	for _, h := range shown {
		h.Tolerated()
	}
	return err
}

func mpiGetVersion() (version, subversion int) { return abi.Version, abi.Subversion }

func mpiAbiGetVersion() (major, minor int) { return abi.AbiVersion, abi.AbiSubversion }

// These are ready beforehand, because a forked child cannot allocate.
var libraryVersion, processorName string

func init() {
	preparations = append(preparations, func() { libraryVersion, processorName = door.LibraryVersion(), hostname.Here() })
}

func mpiGetLibraryVersion(into text) int {
	return into.set(libraryVersion, abi.MaxLibraryVersionString)
}

func mpiGetProcessorName(into text) int { return into.set(processorName, abi.MaxProcessorName) }
