package watch

import (
	"bytes"
	"sync"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// A goProgram is an executable that is written in Go and calls MPI through cgo. Its runtime would hide
// every deadlock in two ways.
//
// It has a handler for every signal, though none reaches the program unless that uses os/signal.
//
// It has one thread, sysmon, that never sleeps without a time limit, though it wakes no goroutine by
// itself. A goroutine that waits for time or input keeps a second thread in epoll_pwait. So a Go program
// is stuck if just one of its threads is neither parked nor in MPI.
type goProgram struct {
	takesSignals bool // it links os/signal
}

// asGoProgram returns nil unless the process, which catches these signals, is a Go program.
func asGoProgram(caught signalSet) *goProgram {
	if caught.first(unix.SIGURG) == 0 { // Few others catch this, which saves reading their executables.
		return nil
	}
	return readExecutable()
}

var readExecutable = sync.OnceValue(func() *goProgram {
	fd, err := descriptor.Open("/proc/self/exe", unix.O_RDONLY)
	if err != nil {
		return nil
	}
	defer unix.Close(fd) //nolint:errcheck // nothing was written
	size, _ := unix.Seek(fd, 0, unix.SEEK_END)
	start, _, errno := unix.Syscall6(unix.SYS_MMAP, 0, uintptr(size), unix.PROT_READ, unix.MAP_PRIVATE, uintptr(fd), 0)
	if errno != 0 {
		return nil
	}
	defer mem.Unmap(mem.Addr(start), int(size))
	file := mem.Bytes(mem.Addr(start), int(size))
	// Both texts survive stripping. The first is the mark by which package debug/buildinfo knows Go.
	if !bytes.Contains(file, []byte("\xff Go buildinf:")) {
		return nil
	}
	return &goProgram{takesSignals: bytes.Contains(file, []byte("os/signal.signal_recv"))}
})

// withoutRuntimes leaves the signals that have a handler other than that of Go's runtime.
func (set signalSet) withoutRuntimes() signalSet {
	const signals = 64
	runtimes := handlerOf(unix.SIGURG)
	for s := unix.Signal(1); s <= signals; s++ {
		if handlerOf(s) == runtimes {
			set &^= 1 << (s - 1)
		}
	}
	return set
}

// action is the kernel's struct sigaction. As a global it does not move during the system call.
var action struct{ handler, flags, restorer, mask uintptr }

func handlerOf(s unix.Signal) uintptr {
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(s), 0, uintptr(mem.Of(&action)), uintptr(mem.SizeOf[signalSet]()), 0, 0)
	return action.handler
}
