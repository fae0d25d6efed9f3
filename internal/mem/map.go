package mem

import (
	"os"

	"golang.org/x/sys/unix"
)

// PageSize is the size of the kernel's pages in bytes.
var PageSize = os.Getpagesize()

// Map returns size zeroed bytes of private memory, straight from the kernel.
func Map(size int) (Addr, unix.Errno) {
	return mmap(size, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, -1, 0)
}

// MapFile maps size bytes of a file, from offset on, shared with everyone else who maps them.
func MapFile(fd, offset, size int) (Addr, unix.Errno) {
	return mmap(size, unix.MAP_SHARED, fd, offset)
}

func mmap(size, flags, fd, offset int) (Addr, unix.Errno) {
	addr, _, errno := unix.RawSyscall6(unix.SYS_MMAP, 0, uintptr(size),
		unix.PROT_READ|unix.PROT_WRITE, uintptr(flags), uintptr(fd), uintptr(offset))
	if errno != 0 {
		return 0, errno
	}
	return Addr(addr), 0
}
