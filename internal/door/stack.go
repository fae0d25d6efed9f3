package door

import "gompi/internal/mem"

// stackServices is struct stack_services of capi/c/host.h.
type stackServices struct {
	unwind, describe, pythonThread uintptr
	toMpiexec, unwanted            bool
}

func stacks() *stackServices { return mem.At[stackServices](host.stacks) }

// A StackRead is a word of memory that the unwinder has read, with the value that it had.
type StackRead struct {
	At    mem.Addr
	Value uintptr
}

// A Stack is the start of struct stack of capi/c/stack.h. It is valid until the next Unwind.
type Stack struct {
	Hash      uint64 // of the frames
	readCount int
	reads     [96]StackRead

	stateCount int
	states     [12]FrameState
}

// A FrameState has the addresses from which debug information finds a frame's variables.
type FrameState struct{ Bias, StackPointer, FramePointer, Base int }

// States returns those of the first compiled frames.
func (s *Stack) States() []FrameState { return s.states[:s.stateCount] }

// Unwind finds the program's frames above the current call, which takes some microseconds.
func Unwind() *Stack { return mem.At[Stack](mem.Addr(callHost(stacks().unwind, Words{}))) }

// Reads returns the words on which the frames depend, in the order in which they were read. It
// reports false if the frames also depend on something else.
func (s *Stack) Reads() ([]StackRead, bool) {
	return s.reads[:min(s.readCount, len(s.reads))], s.readCount <= len(s.reads)
}

// Text returns the frames in the form of a diag.Site.
func (s *Stack) Text() string {
	length := mem.Addr(callHost(stacks().describe, Words{}))
	return string(mem.Bytes(length.Add(mem.SizeOf[int]()), *mem.At[int](length)))
}

// PythonThread returns the address of the current thread's state in Python's interpreter, or 0.
func PythonThread() uintptr {
	if stacks().pythonThread == 0 {
		return 0
	}
	return callHost(stacks().pythonThread, Words{})
}

// LeaveStacksToMpiexec says that gompi's own launcher started the job. It looks up functions and
// lines, so the rank no longer does, and sends it the stack of a failure instead of printing that.
func LeaveStacksToMpiexec() { stacks().toMpiexec = true }

// AbortWithoutStack is Abort for a cause that has been reported, and that the current call may have no part in.
func AbortWithoutStack(status int, message string) {
	if host.stacks != 0 {
		stacks().unwanted = true
	}
	Abort(status, message)
}
