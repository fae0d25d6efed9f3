package shmem

import (
	"math"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
	"gompi/internal/mem"
)

const (
	futexOpWait   = 0
	futexOpWake   = 1
	mpolPreferred = 1
)

// timeouts holds the arguments of futexWait off the stack, which may move during door.Block. Entry
// i is 2^i microseconds.
var timeouts = func() (table [24]unix.Timespec) {
	for i := range table {
		table[i] = unix.NsecToTimespec(int64(time.Microsecond) << i)
	}
	return table
}()

// futexWait sleeps while word has the value. It rounds the timeout up to an entry of timeouts.
// Callers check their condition again, whatever ended the sleep.
func futexWait(word *atomic.Uint32, value uint32, timeout time.Duration) {
	i := 0
	for i < len(timeouts)-1 && time.Microsecond<<i < timeout {
		i++
	}
	_, _ = door.Block(unix.SYS_FUTEX, uintptr(mem.Of(word)), futexOpWait, uintptr(value),
		uintptr(mem.Of(&timeouts[i])), 0, 0)
}

func futexWake(word *atomic.Uint32, sleepers int) {
	_, _, _ = unix.RawSyscall6(unix.SYS_FUTEX, uintptr(mem.Of(word)), futexOpWake, uintptr(sleepers), 0, 0, 0)
}

// Now reads the monotonic clock by a system call, which works behind the direct door.
func Now() time.Duration { return readClock(unix.CLOCK_MONOTONIC) }

func readClock(clock uintptr) time.Duration {
	var now unix.Timespec
	_, _, _ = unix.RawSyscall6(unix.SYS_CLOCK_GETTIME, clock, uintptr(unsafe.Pointer(&now)), 0, 0, 0, 0)
	return time.Duration(now.Nano())
}

func currentCPU() int {
	var cpu uint32
	_, _, _ = unix.RawSyscall6(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0, 0, 0, 0)
	return int(cpu)
}

// affinity returns the calling thread's CPUs, or none on a machine with more than a mask holds.
func affinity() (cpus cpuMask) {
	_, _, _ = unix.RawSyscall6(unix.SYS_SCHED_GETAFFINITY, 0, unsafe.Sizeof(cpus), uintptr(unsafe.Pointer(&cpus)), 0, 0, 0)
	return cpus
}

func setAffinity(cpus *cpuMask) bool {
	_, _, errno := unix.RawSyscall6(unix.SYS_SCHED_SETAFFINITY, 0, unsafe.Sizeof(*cpus), uintptr(unsafe.Pointer(cpus)), 0, 0, 0)
	return errno == 0
}

// prefer asks for the pages of a mapping to come from one NUMA node. For a memfd the kernel keeps
// the policy with the file, so it holds whoever touches a page first. A refusal costs only speed.
func prefer(addr mem.Addr, size, node int) { _ = mbind(addr, size, node) }

func mbind(addr mem.Addr, size, node int) unix.Errno {
	var nodes [16]uint64
	if node < 0 || node >= 64*len(nodes) {
		return unix.EINVAL
	}
	nodes[node/64] = 1 << (node % 64)
	_, _, errno := unix.RawSyscall6(unix.SYS_MBIND, uintptr(addr), uintptr(size), mpolPreferred,
		uintptr(unsafe.Pointer(&nodes)), uintptr(64*len(nodes)+1), 0)
	return errno
}

// ProbePlacement returns the kernel's reason, if it will not place this process's pages on a node.
func ProbePlacement(node int) error {
	page, errno := mem.Map(mem.PageSize)
	if errno == 0 {
		errno = mbind(page, mem.PageSize, node)
		mem.Unmap(page, mem.PageSize)
	}
	if errno != 0 {
		return errno
	}
	return nil
}

// copyAcross is process_vm_readv or process_vm_writev of one range. It repeats a short copy: one
// call moves at most 2 GiB less a page.
func copyAcross(trap uintptr, pid int, local, remote mem.Addr, size int) unix.Errno {
	type span struct {
		base mem.Addr
		size int
	}
	for done := 0; done < size; {
		here, there := span{local.Add(done), size - done}, span{remote.Add(done), size - done}
		n, _, errno := unix.RawSyscall6(trap, uintptr(pid),
			uintptr(unsafe.Pointer(&here)), 1, uintptr(unsafe.Pointer(&there)), 1, 0)
		if errno != 0 {
			return errno
		}
		done += int(n)
	}
	return 0
}

const unlimited = math.MaxInt

// limit returns one of the process's resource limits. The limit on file size applies to a memfd
// too.
func limit(resource uintptr) int {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY}
	_, _, _ = unix.RawSyscall6(unix.SYS_PRLIMIT64, 0, resource, 0, uintptr(unsafe.Pointer(&limit)), 0, 0)
	return int(min(limit.Cur, unlimited))
}

func advise(addr mem.Addr, size int, advice uintptr) unix.Errno {
	_, _, errno := unix.RawSyscall6(unix.SYS_MADVISE, uintptr(addr), uintptr(size), advice, 0, 0, 0)
	return errno
}
