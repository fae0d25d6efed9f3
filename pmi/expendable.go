package pmi

import (
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// DeclareExpendable tells gompi's launcher to let the job go on if this rank fails before Finalize. There
// is no reply. Other launchers have a flag for that instead, under which Hydra sends the survivors SIGUSR1.
func (c *Client) DeclareExpendable() error {
	switch p, ok := c.protocol.(*pmi1); {
	case ok && c.Ours:
		return p.send("cmd=expendable")
	case ok:
		return ignoreUnlessHandled(unix.SIGUSR1)
	}
	return nil
}

func ignoreUnlessHandled(signal unix.Signal) error {
	const byDefault, ignored, maskSize = 0, 1, 8
	type sigaction struct{ handler, _, _, _ uintptr }
	var c cMemory
	defer c.free()
	action := place(&c, sigaction{})
	if c.err != nil {
		return c.err
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(action), maskSize, 0, 0)
	if a := mem.At[sigaction](action); errno == 0 && a.handler == byDefault {
		a.handler = ignored
		_, _, errno = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(action), 0, maskSize, 0, 0)
	}
	if errno != 0 {
		return errno
	}
	return nil
}
