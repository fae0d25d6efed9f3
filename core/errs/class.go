package errs

// A Class is one of the standard's error classes. Each ABI has its own numbers for them.
type Class int

// The error classes.
const (
	Success Class = iota
	Buffer
	Count
	Type
	Tag
	Comm
	Rank
	Request
	Root
	Group
	Op
	Topology
	Dims
	Arg
	Unknown
	Truncate
	Other
	Intern
	Pending
	InStatus
	Access
	Amode
	Assert
	BadFile
	Base
	Conversion
	Disp
	DupDatarep
	FileExists
	FileInUse
	File
	InfoKey
	InfoNokey
	InfoValue
	Info
	IO
	Keyval
	Locktype
	Name
	NoMem
	NotSame
	NoSpace
	NoSuchFile
	Port
	Quota
	ReadOnly
	RMAAttach
	RMAConflict
	RMARange
	RMAShared
	RMASync
	Service
	Size
	Spawn
	UnsupportedDatarep
	UnsupportedOperation
	Win
	RMAFlavor
	ProcAborted
	ValueTooLarge
	Session
	Errhandler
	ABI
	ProcFailed
	ProcFailedPending
	Revoked
	TCannotInit
	TNotAccessible
	TNotInitialized
	TNotSupported
	TMemory
	TInvalid
	TInvalidIndex
	TInvalidItem
	TInvalidSession
	TInvalidHandle
	TInvalidName
	TOutOfHandles
	TOutOfSessions
	TCvarSetNotNow
	TCvarSetNever
	TPvarNoWrite
	TPvarNoStartstop
	TPvarNoAtomic

	// NumClasses counts the classes above.
	NumClasses
)

var classes = [NumClasses]struct{ name, text string }{
	Success:              {"MPI_SUCCESS", "no error"},
	Buffer:               {"MPI_ERR_BUFFER", "invalid buffer"},
	Count:                {"MPI_ERR_COUNT", "invalid count"},
	Type:                 {"MPI_ERR_TYPE", "invalid datatype"},
	Tag:                  {"MPI_ERR_TAG", "invalid tag"},
	Comm:                 {"MPI_ERR_COMM", "invalid communicator"},
	Rank:                 {"MPI_ERR_RANK", "invalid rank"},
	Request:              {"MPI_ERR_REQUEST", "invalid request"},
	Root:                 {"MPI_ERR_ROOT", "invalid root"},
	Group:                {"MPI_ERR_GROUP", "invalid group"},
	Op:                   {"MPI_ERR_OP", "invalid operation"},
	Topology:             {"MPI_ERR_TOPOLOGY", "invalid topology"},
	Dims:                 {"MPI_ERR_DIMS", "invalid dimensions"},
	Arg:                  {"MPI_ERR_ARG", "invalid argument"},
	Unknown:              {"MPI_ERR_UNKNOWN", "unknown error"},
	Truncate:             {"MPI_ERR_TRUNCATE", "message truncated"},
	Other:                {"MPI_ERR_OTHER", "other error"},
	Intern:               {"MPI_ERR_INTERN", "internal error"},
	Pending:              {"MPI_ERR_PENDING", "request still pending"},
	InStatus:             {"MPI_ERR_IN_STATUS", "the error is in a status"},
	Access:               {"MPI_ERR_ACCESS", "permission denied"},
	Amode:                {"MPI_ERR_AMODE", "invalid access mode"},
	Assert:               {"MPI_ERR_ASSERT", "invalid assertion"},
	BadFile:              {"MPI_ERR_BAD_FILE", "invalid file name"},
	Base:                 {"MPI_ERR_BASE", "invalid base address"},
	Conversion:           {"MPI_ERR_CONVERSION", "data conversion failed"},
	Disp:                 {"MPI_ERR_DISP", "invalid displacement"},
	DupDatarep:           {"MPI_ERR_DUP_DATAREP", "data representation already defined"},
	FileExists:           {"MPI_ERR_FILE_EXISTS", "file exists"},
	FileInUse:            {"MPI_ERR_FILE_IN_USE", "file in use"},
	File:                 {"MPI_ERR_FILE", "invalid file"},
	InfoKey:              {"MPI_ERR_INFO_KEY", "invalid info key"},
	InfoNokey:            {"MPI_ERR_INFO_NOKEY", "no such info key"},
	InfoValue:            {"MPI_ERR_INFO_VALUE", "invalid info value"},
	Info:                 {"MPI_ERR_INFO", "invalid info object"},
	IO:                   {"MPI_ERR_IO", "input or output failed"},
	Keyval:               {"MPI_ERR_KEYVAL", "invalid attribute key"},
	Locktype:             {"MPI_ERR_LOCKTYPE", "invalid lock type"},
	Name:                 {"MPI_ERR_NAME", "service name not published"},
	NoMem:                {"MPI_ERR_NO_MEM", "out of memory"},
	NotSame:              {"MPI_ERR_NOT_SAME", "arguments differ between ranks"},
	NoSpace:              {"MPI_ERR_NO_SPACE", "no space left"},
	NoSuchFile:           {"MPI_ERR_NO_SUCH_FILE", "no such file"},
	Port:                 {"MPI_ERR_PORT", "invalid port"},
	Quota:                {"MPI_ERR_QUOTA", "quota exceeded"},
	ReadOnly:             {"MPI_ERR_READ_ONLY", "file is read-only"},
	RMAAttach:            {"MPI_ERR_RMA_ATTACH", "memory cannot be attached"},
	RMAConflict:          {"MPI_ERR_RMA_CONFLICT", "conflicting accesses to a window"},
	RMARange:             {"MPI_ERR_RMA_RANGE", "access outside the window"},
	RMAShared:            {"MPI_ERR_RMA_SHARED", "memory cannot be shared"},
	RMASync:              {"MPI_ERR_RMA_SYNC", "wrong synchronization of a window"},
	Service:              {"MPI_ERR_SERVICE", "invalid service name"},
	Size:                 {"MPI_ERR_SIZE", "invalid size"},
	Spawn:                {"MPI_ERR_SPAWN", "processes could not be started"},
	UnsupportedDatarep:   {"MPI_ERR_UNSUPPORTED_DATAREP", "unsupported data representation"},
	UnsupportedOperation: {"MPI_ERR_UNSUPPORTED_OPERATION", "unsupported operation"},
	Win:                  {"MPI_ERR_WIN", "invalid window"},
	RMAFlavor:            {"MPI_ERR_RMA_FLAVOR", "wrong kind of window"},
	ProcAborted:          {"MPI_ERR_PROC_ABORTED", "a peer has aborted"},
	ValueTooLarge:        {"MPI_ERR_VALUE_TOO_LARGE", "value too large for its type"},
	Session:              {"MPI_ERR_SESSION", "invalid session"},
	Errhandler:           {"MPI_ERR_ERRHANDLER", "invalid error handler"},
	ABI:                  {"MPI_ERR_ABI", "ABI setting cannot be changed"},
	ProcFailed:           {"MPIX_ERR_PROC_FAILED", "a process has failed"},
	ProcFailedPending:    {"MPIX_ERR_PROC_FAILED_PENDING", "a process has failed, and the request is still pending"},
	Revoked:              {"MPIX_ERR_REVOKED", "the communicator is revoked"},
	TCannotInit:          {"MPI_T_ERR_CANNOT_INIT", "tool interface cannot be initialized"},
	TNotAccessible:       {"MPI_T_ERR_NOT_ACCESSIBLE", "not accessible now"},
	TNotInitialized:      {"MPI_T_ERR_NOT_INITIALIZED", "tool interface not initialized"},
	TNotSupported:        {"MPI_T_ERR_NOT_SUPPORTED", "not supported by the tool interface"},
	TMemory:              {"MPI_T_ERR_MEMORY", "tool interface out of memory"},
	TInvalid:             {"MPI_T_ERR_INVALID", "invalid use of the tool interface"},
	TInvalidIndex:        {"MPI_T_ERR_INVALID_INDEX", "invalid index"},
	TInvalidItem:         {"MPI_T_ERR_INVALID_ITEM", "invalid item"},
	TInvalidSession:      {"MPI_T_ERR_INVALID_SESSION", "invalid performance session"},
	TInvalidHandle:       {"MPI_T_ERR_INVALID_HANDLE", "invalid tool handle"},
	TInvalidName:         {"MPI_T_ERR_INVALID_NAME", "no such variable or category"},
	TOutOfHandles:        {"MPI_T_ERR_OUT_OF_HANDLES", "out of tool handles"},
	TOutOfSessions:       {"MPI_T_ERR_OUT_OF_SESSIONS", "out of performance sessions"},
	TCvarSetNotNow:       {"MPI_T_ERR_CVAR_SET_NOT_NOW", "variable cannot be set now"},
	TCvarSetNever:        {"MPI_T_ERR_CVAR_SET_NEVER", "variable cannot be set"},
	TPvarNoWrite:         {"MPI_T_ERR_PVAR_NO_WRITE", "variable cannot be written or reset"},
	TPvarNoStartstop:     {"MPI_T_ERR_PVAR_NO_STARTSTOP", "variable cannot be started or stopped"},
	TPvarNoAtomic:        {"MPI_T_ERR_PVAR_NO_ATOMIC", "variable cannot be read and reset at once"},
}

// String returns the name of the class's constant, such as MPI_ERR_RANK.
func (c Class) String() string { return classes[c].name }

// Text says in a few words what the class means.
func (c Class) Text() string { return classes[c].text }
