package descriptor

import (
	"sync"

	"golang.org/x/sys/unix"
)

// ours marks an open file as the library's, in the place of the signal that announces input. Nobody
// has asked for that signal, and no program chooses this one, which libc keeps for itself. Unlike
// fstat, reading the mark never waits for a file server.
const ours = 32

// A Held is a descriptor that outlasts the call that opened it. A nil one is closed.
type Held struct {
	number int
	mark   int
}

// holders has the owner of each number. The mark alone would not tell two of ours apart.
var holders = struct {
	sync.Mutex
	of map[int]*Held
}{of: map[int]*Held{}}

// Hold takes over a descriptor.
func Hold(number int) *Held {
	_, _ = unix.FcntlInt(uintptr(number), unix.F_SETSIG, ours) // a kernel that refuses leaves every file unmarked
	h := &Held{number, markOf(number)}
	holders.Lock()
	defer holders.Unlock()
	if earlier := holders.of[number]; earlier != nil {
		earlier.number = -1
	}
	holders.of[number] = h
	return h
}

// Number returns the descriptor, or -1 once the program has closed it, so that a system call fails with
// EBADF. It costs a system call, and works behind the direct door.
func (h *Held) Number() int {
	if h == nil || markOf(h.number) != h.mark {
		return -1
	}
	return h.number
}

// Close closes the descriptor, unless the program has.
func (h *Held) Close() error {
	number := h.Number()
	if number < 0 {
		return unix.EBADF
	}
	holders.Lock()
	delete(holders.of, number)
	h.number = -1
	holders.Unlock()
	return unix.Close(number)
}

func markOf(number int) int {
	mark, _, _ := unix.RawSyscall6(unix.SYS_FCNTL, uintptr(number), unix.F_GETSIG, 0, 0, 0, 0)
	return int(mark)
}
