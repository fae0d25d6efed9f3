package diag

// A BufferUse asks mpiexec to compare a buffer with the variable that holds it. Only the program's
// debug information knows its variables, and ranks do not read that. All addresses are the rank's.
type BufferUse struct {
	Deed Deed
	// The buffer's data lie from Start up to End. It overruns a variable that holds them up to Reach, but not all.
	Start, Reach, End int
	Elements          []Element    // the first few
	Frames            []FrameState // one for each compiled frame of the deed's site
	Pointers          []Pointer    // the words of the innermost frame that lead to an allocated buffer
}

// An Element is one number of a buffer, as its datatype describes it.
type Element struct {
	Addr, Size int
	Class      NumberClass
	Name       string // of the predefined datatype
}

// A NumberClass says how a number is stored.
type NumberClass int

// The classes.
const (
	NotANumber NumberClass = iota
	Signed
	Unsigned
	Floating
)

// A FrameState has the addresses from which the debug information finds a function's variables.
type FrameState struct {
	Bias         int // what the loader has added to the addresses in the function's module
	StackPointer int
	FramePointer int
	Base         int // DWARF's canonical frame address, or 0 if it is not known
}

// A Pointer is a word of memory and its value.
type Pointer struct{ At, Value int }
