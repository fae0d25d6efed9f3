package descriptor

import (
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sys/unix"
)

var reserved struct {
	sync.Mutex
	users        int
	placeholders []int
}

// Reserve keeps the numbers of closed standard descriptors from being handed out, until the function that
// it returns is called. Reading or writing them fails meanwhile, as it did before. To move a new
// descriptor up afterwards would leave a moment in which another thread's output went into it.
func Reserve() (release func()) {
	reserved.Lock()
	defer reserved.Unlock()
	reserved.users++
	for number := 0; number <= unix.Stderr; number++ {
		if markOf(number) >= 0 {
			continue
		}
		if placeholder, err := unix.Open("/", unix.O_PATH|unix.O_CLOEXEC, 0); err == nil {
			reserved.placeholders = append(reserved.placeholders, placeholder)
		}
	}
	return unreserve
}

func unreserve() {
	reserved.Lock()
	defer reserved.Unlock()
	if reserved.users--; reserved.users > 0 {
		return
	}
	for _, number := range reserved.placeholders {
		if flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFL, 0); err == nil && flags&unix.O_PATH != 0 {
			_ = unix.Close(number) // nothing was written
		}
	}
	reserved.placeholders = nil
}

// New returns the descriptor that a system call makes, which is above the standard ones.
func New(call func() (int, error)) (int, error) {
	defer Reserve()()
	number, err := call()
	return number, Explain(err)
}

// Explain adds its remedy, if it has one, to the error of a system call.
func Explain(err error) error {
	if errno, ok := errors.AsType[unix.Errno](err); ok && Remedy(errno) != "" {
		return fmt.Errorf("%w%s", err, Remedy(errno))
	}
	return err
}

// Remedy returns the words to put after an error number that concerns descriptors, or else "".
func Remedy(errno unix.Errno) string {
	switch errno {
	case unix.EMFILE:
		return "; raise `ulimit -n`"
	case unix.EBADF:
		return "; the program must leave the library's descriptors open"
	}
	return ""
}

// Open opens a file that exists.
func Open(path string, flags int) (int, error) {
	return New(func() (int, error) { return unix.Open(path, flags|unix.O_CLOEXEC, 0) })
}

// Socket opens a Unix socket.
func Socket(kind int) (int, error) {
	return New(func() (int, error) { return unix.Socket(unix.AF_UNIX, kind|unix.SOCK_CLOEXEC, 0) })
}

// Accept takes the next connection to a socket.
func Accept(listener int) (int, error) {
	return New(func() (int, error) {
		conn, _, err := unix.Accept4(listener, unix.SOCK_CLOEXEC)
		return conn, err
	})
}

// Memory opens an empty file that lives in memory.
func Memory(name string) (int, error) {
	return New(func() (int, error) { return unix.MemfdCreate(name, unix.MFD_CLOEXEC) })
}
