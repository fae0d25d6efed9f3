package pmi

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
	"gompi/internal/mem"
)

// Abort asks the launcher to end the job, given a Client's FD and PMIxAbort, and exits. It is for Go
// programs. The C library must be able to do this from a signal handler, and so has capi/c/abort.c.
func Abort(status, fd int, pmixAbort mem.Addr) {
	if status != 0 && status%256 == 0 { // only the low byte reaches the shell, where this would read as success
		status = 1
	}
	// Hydra exits as soon as it hears of an abort, and what it has not yet read from our pipes is lost.
	for start := time.Now(); (unread(unix.Stdout) || unread(unix.Stderr)) && time.Since(start) < time.Second/4; {
		door.Pause(time.Millisecond)
	}
	if fd >= 0 {
		_ = unix.Send(fd, fmt.Appendf(nil, "cmd=abort exitcode=%d\n", status&255), unix.MSG_NOSIGNAL) // or else the exit tells
	} else if noMessage, _ := mem.Map(1); pmixAbort != 0 {
		door.Invoke(pmixAbort, mem.Addr(status&255), noMessage, 0, 0)
	}
	os.Exit(status & 255)
}

func unread(pipe int) bool {
	var file unix.Stat_t
	bytes, _ := unix.IoctlGetInt(pipe, unix.TIOCINQ)
	return bytes > 0 && unix.Fstat(pipe, &file) == nil && file.Mode&unix.S_IFMT == unix.S_IFIFO
}
