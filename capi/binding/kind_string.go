package binding

import (
	"gompi/core/api"
	"gompi/core/errs"
	"gompi/internal/mem"
)

func stringArg(at word) string { return mem.String(mem.Addr(at)) }

// A text is a C string, or room for one, in the program's memory.
type text mem.Addr

func stringRef(at word) text { return text(at) }

// lazyStringArg is for a string that may be null, or that matters only at the root.
func lazyStringArg(at word) text { return text(at) }
func lazyStringRef(at word) text { return text(at) }

func (t text) get(name string) (string, error) {
	if t == 0 {
		return "", api.NullPointer(name)
	}
	return mem.String(mem.Addr(t)), nil
}

// set stores as much of s as fits in room bytes with its terminator, and returns how much that was.
func (t text) set(s string, room int) int {
	if t == 0 || room <= 0 {
		return 0
	}
	n := min(len(s), room-1)
	bytes := mem.Bytes(mem.Addr(t), n+1)
	copy(bytes, s[:n])
	bytes[n] = 0
	return n
}

// setMeasured is set for a program that gives the room in an integer, which may be 0, and gets back
// how much all of s would take.
func (t text) setMeasured(name, s string, room integer) error {
	switch n := room.get(); {
	case n < 0:
		return api.Negative(errs.Arg, "the length of "+name, n)
	case n > 0 && t == 0:
		return api.NullPointer(name)
	}
	t.set(s, room.get())
	return room.set(len(s) + 1)
}
