package check

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"gompi/core/datatype"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// Memory is what the Host of a C, C++ or Fortran program can tell about its memory. A Go program's
// slices need none of these checks.
type Memory interface {
	// BlockAt returns the block from malloc that holds an address, or the zero Block if none is known.
	BlockAt(addr int) Block
	// StackPointer returns an address a little below the stack of the current call's caller.
	StackPointer() int
	// Frames describes the compiled frames of the current call's site.
	Frames() []diag.FrameState
}

// A Block is a block from malloc. The serial number tells it from a later one at the same address.
type Block struct{ Start, Size, Serial int }

// A lease records whose memory an address was, so that the checker can tell later if that has ended.
type lease struct {
	addr    int
	block   Block
	onStack bool // of the main thread
	deed    diag.Deed
}

func (k *Checker) leaseAt(addr int, deed diag.Deed) lease {
	if k.memory == nil {
		return lease{}
	}
	l := lease{addr: addr, block: k.memory.BlockAt(addr), deed: deed}
	sp, ok := k.mainStackPointer()
	l.onStack = ok && l.block.Size == 0 && sp <= addr && addr < k.stack.End
	return l
}

// mainStackPointer reports false on any stack but the one on which MPI was initialized.
func (k *Checker) mainStackPointer() (int, bool) {
	sp := k.memory.StackPointer()
	return sp, k.stack.Start < sp && sp < k.stack.End && door.ThreadID() == os.Getpid()
}

// lapse says how a lease has ended, or returns "" if it has not.
func (k *Checker) lapse(l lease) string {
	switch {
	case l.addr == 0:
	case l.onStack:
		const entrySize = 1 << 10 // more than the library's entry point takes, so that unwinding is seldom needed
		if sp, ok := k.mainStackPointer(); ok && l.addr < sp+entrySize {
			if frames := k.memory.Frames(); len(frames) > 0 && l.addr < frames[0].StackPointer {
				return "went out of scope"
			}
		}
	case l.block.Size > 0 && k.memory.BlockAt(l.addr).Serial != l.block.Serial, l.block.Size == 0 && !isMapped(l.addr):
		return "was freed"
	}
	return ""
}

func isMapped(addr int) bool {
	_, _, errno := unix.RawSyscall(unix.SYS_MSYNC, uintptr(addr&-os.Getpagesize()), 1, unix.MS_ASYNC)
	return errno != unix.ENOMEM
}

// checkBounds compares a buffer with the block from malloc that it starts in, and has mpiexec compare
// it with the program's variables.
func (k *Checker) checkBounds(l *loan) {
	if k.memory == nil {
		return
	}
	block := k.memory.BlockAt(l.span.Start)
	if end := block.Start + block.Size; block.Size > 0 && l.span.End > end && reachOf(l) <= end {
		k.report(diag.Error, "a buffer runs past the end of its allocation", l.deed.And(
			fmt.Sprintf("%s, where %d are allocated", diag.Count(l.span.End-l.span.Start, "byte"), end-l.span.Start)))
	}
	if k.isNewUse(l, block) {
		k.tell(diag.Report{Use: k.describeUse(l, block)})
	}
}

// reachOf returns the end of the part of a buffer that must lie in one object before the rest is taken
// to belong there too. A datatype made from addresses may gather data from several objects.
func reachOf(l *loan) int {
	for t := l.buffer.Type; !t.Predefined(); t = t.Recipe().Types[0] {
		switch t.Recipe().Combiner {
		case datatype.CombinerDup, datatype.CombinerContiguous, datatype.CombinerVector, datatype.CombinerSubarray,
			datatype.CombinerDarray, datatype.CombinerResized:
		default:
			return spanOf(l.buffer.Slice(0, 1)).End
		}
	}
	return l.span.Start + 1
}

// A use is a buffer that mpiexec has been asked about.
type use struct {
	site   diag.Site
	buffer datatype.Buffer
}

// isNewUse bounds the questions from one place in the program, since each takes a message to mpiexec.
func (k *Checker) isNewUse(l *loan, block Block) bool {
	const mostPerSite = 16
	key := use{l.deed.Site, l.buffer}
	if block.Size > 0 { // whose bounds are known, so only its type is in question
		key.buffer.Addr, key.buffer.Count = 0, map[bool]int{true: -1}[l.writes]
	}
	if k.uses[key] || k.usesAt[key.site] == mostPerSite {
		return false
	}
	k.uses[key] = true
	k.usesAt[key.site]++
	return true
}

func (k *Checker) describeUse(l *loan, block Block) *diag.BufferUse {
	const mostWords = 1 << 12
	u := &diag.BufferUse{Deed: l.deed, Start: l.span.Start, Reach: reachOf(l), End: l.span.End, Elements: elementsOf(l.buffer), Frames: k.memory.Frames()}
	if len(u.Frames) == 0 || block.Size == 0 {
		return u
	}
	// The type of allocated memory is that of the caller's pointers to it.
	const wordSize = 8
	for f, at := u.Frames[0], u.Frames[0].Base-wordSize; at >= max(f.StackPointer, f.Base-mostWords*wordSize); at -= wordSize {
		if value := *mem.At[int](mem.Addr(at)); value == block.Start || value == int(l.buffer.Addr) {
			u.Pointers = append(u.Pointers, diag.Pointer{At: at, Value: value})
		}
	}
	return u
}

// elementsOf returns the numbers among the first few elements of a buffer.
func elementsOf(b datatype.Buffer) (elements []diag.Element) {
	const most = 16
	var cursor datatype.Cursor
	cursor.Reset(b)
	seen := 0
	for t, count := range b.Type.Scalars(b.Count) {
		for range count {
			addr, _ := cursor.Next(t.Size())
			if seen++; seen > most {
				return elements
			}
			if class := classOf(t); class != diag.NotANumber {
				elements = append(elements, diag.Element{Addr: int(addr), Size: t.Format().Size(), Class: class, Name: t.Label()})
			}
		}
	}
	return elements
}

// classOf takes the types of one byte for raw memory, as programs do.
func classOf(t *datatype.Type) diag.NumberClass {
	switch group := t.Group(); {
	case group == datatype.GroupFloat || group == datatype.GroupComplex:
		return diag.Floating
	case t.Size() == 1 || group != datatype.GroupCInteger && group != datatype.GroupFortranInteger && group != datatype.GroupMultiLanguage:
		return diag.NotANumber
	case t.Format() >= datatype.FormatUint8:
		return diag.Unsigned
	}
	return diag.Signed
}
