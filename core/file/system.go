package file

import (
	"strings"

	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/internal/descriptor"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// block makes a system call that may sleep, again if a signal interrupts it. An address among its
// arguments must not be on a goroutine's stack.
func block(trap uintptr, args ...int) (int, unix.Errno) {
	var a [6]uintptr
	for i, arg := range args {
		a[i] = uintptr(arg)
	}
	for {
		result, errno := door.Block(trap, a[0], a[1], a[2], a[3], a[4], a[5])
		if errno != unix.EINTR {
			return int(result), errno
		}
	}
}

// blockOnPath makes one of the calls that start with a directory and a path.
func blockOnPath(trap uintptr, path string, a, b int) (int, unix.Errno) {
	name, errno := mem.Map(len(path) + 1)
	if errno != 0 {
		return 0, errno
	}
	defer mem.Unmap(name, len(path)+1)
	copy(mem.Bytes(name, len(path)), path)
	result, errno := block(trap, unix.AT_FDCWD, int(name), a, b)
	if errno != unix.ENOENT && errno != unix.ESTALE {
		return result, errno
	}
	forgetNames(path)
	return block(trap, unix.AT_FDCWD, int(name), a, b)
}

// pathOf drops the prefix with which programs written for other libraries name a file system.
func pathOf(name string) string {
	switch system, path, found := strings.Cut(name, ":"); system {
	case "ufs", "nfs", "lustre", "gpfs":
		if found {
			return path
		}
	}
	return name
}

// Delete removes a file.
func Delete(name string) error {
	_, errno := blockOnPath(unix.SYS_UNLINKAT, pathOf(name), 0, 0)
	return failure(errno, "delete", name)
}

// failure turns the result of a system call into nil, or an error of the standard's class.
func failure(errno unix.Errno, verb, name string) error {
	class := errs.IO
	switch errno {
	case 0:
		return nil
	case unix.ENOENT:
		class = errs.NoSuchFile
	case unix.EEXIST:
		class = errs.FileExists
	case unix.EACCES, unix.EPERM:
		class = errs.Access
	case unix.EROFS:
		class = errs.ReadOnly
	case unix.ENOSPC:
		class = errs.NoSpace
	case unix.EDQUOT:
		class = errs.Quota
	case unix.ENAMETOOLONG, unix.ENOTDIR, unix.EISDIR, unix.ELOOP:
		class = errs.BadFile
	case unix.EBUSY, unix.ETXTBSY:
		class = errs.FileInUse
	case unix.ENOMEM:
		class = errs.NoMem
	}
	const longest = 100 // so that the cause survives in MPI_Error_string
	if len(name) > longest {
		name = "..." + name[len(name)-longest:]
	}
	return errs.New(class, "cannot %s %q: %v%s", verb, name, errno, descriptor.Remedy(errno))
}
