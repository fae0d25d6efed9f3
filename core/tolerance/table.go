package tolerance

// The habits. After a change, "go test ./core/tolerance -update" rewrites their list in the manual.
var (
	// Handles and the environment.
	FreedHandle = habit(everywhere,
		"A copy of the handle of a freed datatype, group or error handler is used",
		"It works while a datatype, view, persistent transfer, communicator, window or file still has the object")
	WorldHandler = habit(MPICH,
		"A call fails on a communicator or window that has no error handler but the default, and MPI_COMM_WORLD has one",
		"That handler is called")
	NullProvided = habit(MPICH,
		"MPI_Init_thread is given a null pointer for its result", "It initializes MPI")
	UnknownThreadLevel = habit(MPICH,
		"MPI_Init_thread is given a number that is no thread level", "It is the nearest level")
	LateFreeMem = habit(OpenMPI,
		"MPI_Free_mem is called after MPI_Finalize", "The memory is freed")
	UnknownCode = habit(MPICH,
		"MPI_Error_string or MPI_Error_class is given a number that is no error code", "It is MPI_ERR_UNKNOWN")

	// Datatypes and operations.
	NullTypeOfNothing = habit(everywhere,
		"A count of 0 comes with MPI_DATATYPE_NULL", "It is an empty buffer")
	UncommittedNothing = habit(MPICH,
		"A count of 0 comes with a datatype that is not committed", "It is an empty buffer")
	UncommittedResized = habit(OpenMPI,
		"A datatype that was resized from a committed one is not committed itself", "It is committed")
	FreedKind = habit(MPICH,
		"The datatype of a Fortran kind is freed", "Only that handle ends")
	ArrayOutOfBounds = habit(MPICH,
		"A subarray reaches past the end of its array, or an array has size 0", "The elements lie where their indices say")
	ShortPackedBuffer = habit(MPICH,
		"MPI_Pack or MPI_Unpack goes past the end of the packed buffer", "It stops there")
	UnpackOfNothing = habit(everywhere,
		"MPI_Unpack takes data from a buffer of size 0", "It does nothing")
	PackedDatarep = habit(everywhere,
		`External packing names another representation than "external32"`, `It is "external32"`)
	CharacterArithmetic = habit(everywhere,
		"A reduction is of MPI_CHAR or MPI_CHARACTER", "They are integers")
	ByteArithmetic = habit(OpenMPI,
		"An arithmetic or logical reduction is of MPI_BYTE", "It is an unsigned integer")
	LogicalInteger = habit(everywhere,
		"A logical reduction is of MPI_INTEGER1, MPI_INTEGER2 or MPI_INTEGER8", "The result is 0 or 1")
	LogicalDefaultInteger = habit(MPICH,
		"A logical reduction is of MPI_INTEGER or MPI_INTEGER4", "The result is 0 or 1")

	// Messages and requests.
	UnbufferedBsend = habit(OpenMPI,
		"A small buffered send has no attached buffer, or no room in it", "The library buffers it")
	RestartUnwaited = habit(vendors,
		"A persistent request is started again without a wait or a test", "If it is complete, it starts")
	WaitallErrorField = habit(vendors,
		"MPI_ERROR is read after MPI_Waitall has succeeded", "It is 0; `--check` cannot see this")
	TestallErrorField = habit(OpenMPI,
		"MPI_ERROR is read after MPI_Testall, MPI_Waitsome or MPI_Testsome has succeeded", "It is 0; `--check` cannot see this")
	ProbeErrorField = habit(MPICH,
		"MPI_ERROR is read after a probe", "It is 0; `--check` cannot see this")

	// Collectives.
	SkippedCollective = habit(everywhere,
		"Only some ranks call a collective that moves no data",
		"It returns at once, unless it is persistent, between groups or neighbors, or a gather, scatter or all-to-all of varying counts")
	AliasedBuffers = habit(OpenMPI,
		"The send and receive buffers of a collective or of MPI_Reduce_local are the same", "As with MPI_IN_PLACE")
	ShortBroadcast = habit(OpenMPI,
		"MPI_Bcast has a larger count than at the root", "The root's data arrive; under `--check` the job ends")

	// Communicators and topologies.
	NegativeColor = habit(MPICH,
		"MPI_Comm_split is given a negative color other than MPI_UNDEFINED", "It is a color like any other")
	RemoteSizeOfIntra = habit(vendors,
		"MPI_Comm_remote_size is asked of an intracommunicator", "Its size with MPICH, and 0 with Open MPI")
	DimsOfFewerNodes = habit(MPICH,
		"MPI_Dims_create is given every size, and they make only a factor of the nodes", "They stay")
	EmptyGrid = habit(MPICH,
		"A Cartesian dimension has size 0", "Every rank gets MPI_COMM_NULL")
	FewDimensions = habit(OpenMPI,
		"MPI_Cart_get or MPI_Cart_coords has room for fewer dimensions than the grid's", "It gives the first ones")
	NullNeighbor = habit(MPICH,
		"MPI_Dist_graph_create_adjacent names MPI_PROC_NULL as a neighbor", "That neighbor's block is skipped")
	NullEdge = habit(OpenMPI,
		"MPI_Dist_graph_create names MPI_PROC_NULL as a destination", "That edge is left out")
	NegativeWeight = habit(MPICH,
		"An edge has a negative weight", "It is kept")

	// Windows.
	NoEpoch = habit(OpenMPI,
		"A window that MPI allocated on one host is accessed or flushed outside an epoch", "The access is made at once")
	FenceWhileLocked = habit(OpenMPI,
		"MPI_Win_fence is called on such a window during a passive-target epoch", "It is a barrier, and the epoch goes on")
	UnlockedTarget = habit(MPICH,
		"A rank is accessed or flushed while only another is locked", "It is as if it were locked with MPI_MODE_NOCHECK")
	FreeInEpoch = habit(OpenMPI,
		"A window is freed while it is locked, or with operations since its last fence", "They complete, and it is freed")
	NullWindow = habit(OpenMPI,
		"MPI_Win_create is given a null address with a size", "That rank's part is empty")
	ZeroUnit = habit(OpenMPI,
		"An empty part of a shared window has a displacement unit of 0", "It is 1")
	AttachedTwice = habit(MPICH,
		"Memory is attached that lies within an attached region, or detached that was not attached", "Nothing changes")
	BadAlignment = habit(vendors,
		"The hint mpi_minimum_memory_alignment is not a power of two", "It is ignored")
	ShortGet = habit(vendors,
		"The target of MPI_Get has more data than the origin has room for", "The origin gets the first of them")
	AccumulateOtherType = habit(vendors,
		"An accumulate's origin and target have different predefined types", "If they are stored alike, or with MPI_REPLACE, it uses the target's")
	SwapOfFloats = habit(OpenMPI,
		"MPI_Compare_and_swap is of a floating-point type", "It compares the bits")
	FetchWithoutResult = habit(OpenMPI,
		"MPI_Fetch_and_op has a null result", "It is an accumulate")

	// Files.
	UnknownModeBits = habit(everywhere,
		"An access mode has bits that mean nothing", "They are ignored")
	ModesDiffer = habit(OpenMPI,
		"Ranks open a file with different access modes", "Each has its own, and only rank 0 creates the file")
	SequentialSeek = habit(OpenMPI,
		"A file that was opened with MPI_MODE_SEQUENTIAL is used like any other", "It works")
	EmptyEtype = habit(MPICH,
		"A view's etype and filetype are both empty", "The view has no room")
	PartialEtype = habit(OpenMPI,
		"A file access at an offset or the rank's own pointer is not a whole number of etypes", "Just its bytes move")
	NegativeOffsetOfNothing = habit(OpenMPI,
		"A file access of no data has a negative offset", "It does nothing")
	UnendedSplit = habit(everywhere,
		"A split collective access is ended by another kind's call, or by MPI_File_close", "It ends")
	DatarepCase = habit(everywhere,
		`A predefined data representation is named in capitals, as "NATIVE"`, "It is that representation")

	FreeMemOfMalloc = habit(OpenMPI, "MPI_Free_mem is given memory from malloc", "It is freed")
	FreeOfAllocMem  = habit(everywhere, "Memory from MPI_Alloc_mem is given to free",
		"It is freed. The warning comes when MPI_Alloc_mem gets that address again.")
)
