package settings

// Settings holds the value of every setting. A field's tags are its whole declaration: its name
// after GOMPI_, its default, the range or the choices that it accepts, and its description.
type Settings struct {
	// The boundary.

	Direct   bool `name:"DIRECT" default:"1" help:"Hot calls enter Go through the direct door. With 0, every call goes through cgo."`
	GCStress int  `name:"GC_STRESS" default:"0" range:"0 1G" help:"Garbage is collected at every chance, up to this many times at each place in the library, and what is freed is overwritten. For testing."`

	// Start-up.

	Singleton      bool `name:"SINGLETON" default:"0" help:"The process is a job of one rank, whatever launcher started it."`
	Redirect       bool `name:"REDIRECT" default:"1" help:"mpiexec and gompi-exec make a program that was built for another MPI load gompi instead, through LD_AUDIT."`
	ConnectTimeout int  `name:"CONNECT_TIMEOUT" default:"180" range:"0 1M" help:"For how many seconds MPI_Comm_connect waits to be accepted; 0 for no limit. The info key timeout overrides it."`

	InitialErrhandler string `name:"INITIAL_ERRHANDLER" default:"mpi_errors_are_fatal" choices:"mpi_errors_are_fatal mpi_errors_abort mpi_errors_return" help:"The error handler of the predefined communicators, and of calls before MPI_Init and after MPI_Finalize. mpiexec -initial-errhandler sets it."`
	MemoryAllocKinds  string `name:"MEMORY_ALLOC_KINDS" default:"mpi,system" help:"The kinds of memory that the world model and sessions ask for. mpiexec -memory-alloc-kinds sets it."`

	// Failures.
	FaultTolerance bool `name:"FAULT_TOLERANCE" default:"0" help:"The job goes on when a rank fails, and the others learn of it through ULFM. mpiexec --with-ft ulfm sets it."`

	// Messages.

	EagerLimit      int    `name:"EAGER_LIMIT" default:"64K" range:"0 1G" help:"A send of up to this many bytes does not wait for its receive."`
	UnexpectedLimit int    `name:"UNEXPECTED_LIMIT" default:"32M" range:"0 1024G" help:"When a rank holds this many bytes of messages that it has not yet asked for, their senders start to wait for their receives. A rank that cannot go on otherwise takes more."`
	KernelCopy      string `name:"KERNEL_COPY" default:"auto" choices:"auto always never" help:"When a large message is copied by the kernel straight from the sender's memory. With auto, that is when its buffer cannot be mapped, and the sender is asleep, stalls or has no core to spare."`
	Spins           int    `name:"SPINS" default:"1500" range:"0 1G" help:"How often a waiting rank polls before it starts to yield its CPU. Where ranks outnumber CPUs, it yields at once."`
	YieldTime       int    `name:"YIELD_TIME" default:"2000" range:"0 1G" help:"For how many microseconds a waiting rank yields before it sleeps."`
	AsyncProgress   bool   `name:"ASYNC_PROGRESS" default:"0" help:"A thread in each rank advances nonblocking operations while the program computes. It needs a spare CPU to gain much."`
	Spread          bool   `name:"SPREAD" default:"1" help:"Where ranks outnumber CPUs and none sleeps, a waiting rank moves back to its even share of them. It is not bound there."`
	PeerTimeout     int    `name:"PEER_TIMEOUT" default:"60" range:"0 1G" help:"After how many seconds of silence from a rank on another host that rank counts as failed. With 0, never."`
	Network         bool   `name:"NETWORK" default:"0" help:"A job on one host opens its ports to other hosts, and has Hydra, Slurm or mpirun place the processes that it spawns, as a job that spans hosts does."`
	Hosts           int    `name:"HOSTS" default:"1" range:"1 1M" help:"Deals the ranks of one machine out to this many pretended hosts, between which only messages travel. For testing."`

	// Memory.

	ShareBuffers bool `name:"SHARE_BUFFERS" default:"1" help:"Buffers that the program uses again and again move into shared memory, where the ranks of a host copy them once and not twice."`

	// Reductions.

	OpChunks bool `name:"OP_CHUNKS" default:"1" help:"A user's reduction function may get the vector in chunks. With 0, every call gets the whole vector."`

	// Collectives.

	CollFlatRanks  int  `name:"COLL_FLAT_RANKS" default:"8" range:"0 1M" help:"Up to this many ranks send to each other directly instead of along a tree. Where ranks outnumber CPUs, four times as many do."`
	CollTiny       int  `name:"COLL_TINY" default:"256" range:"0 1G" help:"Among many ranks, blocks of up to this many bytes are forwarded together in gathers, scatters and all-to-alls."`
	CollShort      int  `name:"COLL_SHORT" default:"8K" range:"0 1G" help:"In messages, a collective's vector of up to this many bytes is never cut into a slice for each rank. A board slices a reduction whose vectors in one group add up to over four times this."`
	CollMinSlice   int  `name:"COLL_MIN_SLICE" default:"2K" range:"1 1G" help:"In messages, a longer vector is sliced if every rank gets at least this many bytes."`
	CollMaxSlice   int  `name:"COLL_MAX_SLICE" default:"256K" range:"1 1G" help:"The most bytes in one slice of a reduction. A vector with more is reduced in several passes."`
	CollHierarchy  bool `name:"COLL_HIERARCHY" default:"1" help:"Collectives follow the hierarchy of hosts, sockets, NUMA nodes and L3 caches. This changes the order of floating-point sums."`
	CollBoards     int  `name:"COLL_BOARDS" default:"16" range:"0 1M" help:"How many communicators of a process may have shared memory for their blocking collectives. The others use messages."`
	CollBoardAfter int  `name:"COLL_BOARD_AFTER" default:"16" range:"0 1G" help:"A communicator gets that shared memory after this many blocking collectives."`
	CollFanIn      int  `name:"COLL_FAN_IN" default:"16" range:"2 64" help:"In that shared memory, ranks form a tree in which a group has up to this many children. Where ranks outnumber CPUs, it has four times as many."`
	CollChunk      int  `name:"COLL_CHUNK" default:"32K" range:"1K 128K" help:"Data passes through that shared memory in chunks of this many bytes, rounded down to a power of two. Where ranks outnumber CPUs, they are up to eight times as large."`

	// One-sided communication.

	RMACompletion string `name:"RMA_COMPLETION" default:"auto" choices:"auto count flush" help:"How a fence or MPIX_Win_all_flush_all completes operations that travel as messages: by counting them, by asking each target, or whichever costs less."`

	// Files.

	FileCloseSync bool `name:"FILE_CLOSE_SYNC" default:"1" help:"MPI_File_close waits until the data are on the storage device, as the standard says. With 0 it does not, like MPICH and Open MPI."`
	FileStripe    int  `name:"FILE_STRIPE" default:"1M" range:"4K 256M" help:"The bytes that an aggregator of a collective file access reads or writes at a time, unless the hint cb_buffer_size says otherwise."`

	// Diagnosis.

	Deadlock       bool `name:"DEADLOCK" default:"1" help:"A job whose ranks are all blocked for good is ended with a report. With 0, it waits for ever."`
	Check          bool `name:"CHECK" default:"0" help:"Looks for bugs in the program's use of MPI, as mpiexec --check does."`
	CheckBuffering bool `name:"CHECK_BUFFERING" default:"0" help:"With 1, as with mpiexec --check-buffering, standard sends are still buffered while the program is checked."`
	ShowBuffers    bool `name:"SHOW_BUFFERS" default:"1" help:"Under AddressSanitizer or valgrind, each call has the tool check all that its counts and datatypes describe."`
	Profile        bool `name:"PROFILE" default:"0" help:"Measures the calls and writes a profile, as mpiexec --profile does."`
	Trace          bool `name:"TRACE" default:"0" help:"Writes a timeline of the calls, as mpiexec --trace does."`
}
