package mem

import "golang.org/x/sys/unix"

// A provider of libfabric may keep pages pinned after a message, and use them again for the next
// message at that address. It learns that an address has lost its pages by hooking libc, so it sees
// neither a raw system call nor a hole that is punched in a file. Pages must go by the functions here.

// A Libc makes the calls that libfabric's memory monitor hooks. It works behind either door.
type Libc interface {
	Munmap(a Addr, size int)
	// DontNeed is madvise with MADV_DONTNEED.
	DontNeed(a Addr, size int)
}

// monitored is nil until libfabric is loaded.
var monitored Libc

// Monitor has pages go through libc from now on.
func Monitor(libc Libc) { monitored = libc }

// Unmap undoes Map or MapFile.
func Unmap(a Addr, size int) {
	if monitored != nil {
		monitored.Munmap(a, size) //door:calls mem.Libc.Munmap
		return
	}
	// Unmapping a whole mapping cannot fail.
	_, _, _ = unix.RawSyscall6(unix.SYS_MUNMAP, uintptr(a), uintptr(size), 0, 0, 0, 0)
}

// Forget says that a hole may be punched under these bytes of a MapFile that stays mapped. Every
// process that could have sent from them or received into them must call it before it uses the
// addresses again, whoever punches the hole. It changes no data, and is free on one host.
func Forget(a Addr, size int) {
	if monitored != nil {
		inPage := int(a) & (PageSize - 1)
		monitored.DontNeed(a.Add(-inPage), size+inPage) //door:calls mem.Libc.DontNeed
	}
}
