package shmem

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// A Remote is another process's private memory, reached by cross-memory attach (process_vm_readv
// and process_vm_writev). Containers and hardened kernels refuse that, so every user needs another
// way too. Once Allowed has been called, a copy does not need the engine lock.
type Remote struct {
	card    *Card
	checked bool
	allowed uint32 // 1 or 0
}

// RemoteOf returns the memory of the process that wrote the card. The zero Remote refuses all.
func RemoteOf(card *Card) Remote { return Remote{card: card} }

// Allowed reports whether the kernel lets this process reach that memory.
func (r *Remote) Allowed() bool {
	if !r.checked && r.card != nil {
		if r.checked = true; r.card.answers() {
			r.allowed = 1
		}
	}
	return atomic.LoadUint32(&r.allowed) != 0
}

// Read copies size bytes from the remote address src, and reports whether all of them came.
func (r *Remote) Read(dst, src mem.Addr, size int) bool {
	return r.copy(unix.SYS_PROCESS_VM_READV, dst, src, size)
}

// Write copies size bytes to the remote address dst, and reports whether all of them went.
func (r *Remote) Write(dst, src mem.Addr, size int) bool {
	return r.copy(unix.SYS_PROCESS_VM_WRITEV, src, dst, size)
}

func (r *Remote) copy(trap uintptr, local, remote mem.Addr, size int) bool {
	if !r.Allowed() {
		return false
	}
	errno := copyAcross(trap, int(r.card.PID), local, remote, size)
	if errno != 0 && errno != unix.EFAULT { // a bad address says nothing of the next one
		atomic.StoreUint32(&r.allowed, 0)
	}
	return errno == 0
}

// answers reports whether the card's secret can be read from its PID. In another PID namespace that
// number names some other process, whose memory we might otherwise copy without any error.
func (c *Card) answers() bool {
	scratch, errno := mem.Map(mem.PageSize)
	if errno != 0 {
		return false
	}
	ok := copyAcross(unix.SYS_PROCESS_VM_READV, int(c.PID), scratch, mem.Addr(c.SecretAt), 8) == 0 &&
		*mem.At[uint64](scratch) == c.Secret
	mem.Unmap(scratch, mem.PageSize)
	return ok
}

// AdmitSiblings lets the launcher's other children copy our memory where Yama would forbid it.
func AdmitSiblings() {
	// Without Yama the call fails, and is not needed.
	_ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(unix.Getppid()), 0, 0, 0)
}
