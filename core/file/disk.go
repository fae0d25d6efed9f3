package file

import (
	"runtime"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

const (
	// reserveFrom is the size from which a write reserves its blocks first. ext4 otherwise accounts
	// for each block as it is filled, which takes a quarter of the time of a large write.
	reserveFrom = 256 << 10
	// zeroesSize is how much is written at a time where space cannot be reserved.
	zeroesSize = 1 << 20
)

// A disk is one rank's descriptor of a file.
type disk struct {
	name   string
	fd     *descriptor.Held
	system int64 // the file system's magic number, or 0 for a pipe or a device
	stream bool  // it has no offsets
	mapper mapper
	cache  nfsCache

	// These are on the heap, where the kernel can reach them while the engine is released.
	region *unix.Flock_t
	about  unix.Statfs_t
}

func openDisk(name string, flags, permissions int, severalHosts bool) (*disk, error) {
	defer descriptor.Reserve()()
	fd, errno := blockOnPath(unix.SYS_OPENAT, pathOf(name), flags|unix.O_CLOEXEC, permissions)
	if errno != 0 {
		return nil, failure(errno, "open", name)
	}
	d := &disk{name: name, fd: descriptor.Hold(fd)}
	var file unix.Stat_t
	_ = unix.Fstat(fd, &file) // without these facts the file is treated as a device, which is safe
	switch file.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
		_ = d.close()
		return nil, failure(unix.EISDIR, "open", name)
	case unix.S_IFREG:
		_, _ = block(unix.SYS_FSTATFS, fd, int(mem.Of(&d.about)))
		d.system = d.about.Type
		d.noticeNFS(flags, severalHosts)
	default:
		_, errno = block(unix.SYS_LSEEK, fd, 0, unix.SEEK_CUR)
		d.stream = errno == unix.ESPIPE
	}
	return d, nil
}

// local reports whether the file system is one of those known to belong to a single kernel.
func (d *disk) local() bool {
	switch d.system {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}

func (d *disk) close() error {
	d.mapper.close()
	// close(2) must not be repeated: the descriptor is gone even if it fails.
	errno, _ := d.fd.Close().(unix.Errno) //nolint:errorlint // x/sys returns bare error numbers
	return failure(errno, "close", d.name)
}

// read reads n bytes, or as many as precede the end of the file, and returns how many.
func (d *disk) read(dst mem.Addr, n, offset int) (int, error) {
	trap := uintptr(unix.SYS_PREAD64)
	if d.stream {
		trap = unix.SYS_READ
	}
	done, errno := d.repeat(trap, dst, n, offset)
	return done, failure(errno, "read", d.name)
}

// write writes n bytes, and returns how many it did if it fails.
func (d *disk) write(src mem.Addr, n, offset int) (int, error) {
	trap := uintptr(unix.SYS_PWRITE64)
	if d.stream {
		trap = unix.SYS_WRITE
	}
	done, errno := d.repeat(trap, src, n, offset)
	if errno == 0 && done < n {
		errno = unix.EIO
	}
	return done, failure(errno, "write", d.name)
}

// reserve says that n bytes are about to be written.
func (d *disk) reserve(n, offset int) {
	if n >= reserveFrom && d.system == unix.EXT4_SUPER_MAGIC {
		// Whatever makes this fail will make the write fail, or does not matter.
		_, _ = block(unix.SYS_FALLOCATE, d.fd.Number(), unix.FALLOC_FL_KEEP_SIZE, offset, n)
	}
}

// repeat calls again after a short count, until a call moves nothing.
func (d *disk) repeat(trap uintptr, data mem.Addr, n, offset int) (done int, errno unix.Errno) {
	for done < n {
		moved, errno := block(trap, d.fd.Number(), int(data)+done, n-done, offset+done)
		if errno != 0 || moved == 0 {
			return done, errno
		}
		done += moved
	}
	return done, 0
}

func (d *disk) size() (int, error) {
	if d.stream {
		return 0, nil
	}
	if err := d.refresh(); err != nil {
		return 0, err
	}
	size, errno := block(unix.SYS_LSEEK, d.fd.Number(), 0, unix.SEEK_END)
	return size, failure(errno, "find the size of", d.name)
}

func (d *disk) resize(size int) error {
	_, errno := block(unix.SYS_FTRUNCATE, d.fd.Number(), size)
	return failure(errno, "resize", d.name)
}

func (d *disk) preallocate(size int) error {
	if size == 0 {
		return nil
	}
	if _, errno := block(unix.SYS_FALLOCATE, d.fd.Number(), 0, 0, size); errno != unix.EOPNOTSUPP {
		return failure(errno, "make room for", d.name)
	}
	zeroes, errno := mem.Map(zeroesSize)
	if errno != 0 {
		return failure(errno, "make room for", d.name)
	}
	defer mem.Unmap(zeroes, zeroesSize)
	end, err := d.size()
	for ; err == nil && end < size; end += zeroesSize {
		n := min(zeroesSize, size-end)
		_, err = d.coherently(Write, end, end+n, func() (int, error) { return d.write(zeroes, n, end) })
	}
	return err
}

func (d *disk) sync() error {
	_, errno := block(unix.SYS_FSYNC, d.fd.Number())
	if errno == unix.EINVAL { // a device or a file system with nothing to flush
		return nil
	}
	return failure(errno, "sync", d.name)
}

// lock waits until it has set a lock of the given kind on the bytes from low up to high. The lock
// belongs to the descriptor, so it excludes other handles of this process too.
func (d *disk) lock(kind int16, low, high int) error {
	region := &unix.Flock_t{Type: kind, Start: int64(low), Len: int64(high - low)}
	d.region = region
	defer runtime.KeepAlive(region)
	_, errno := block(unix.SYS_FCNTL, d.fd.Number(), unix.F_OFD_SETLKW, int(mem.Of(region)))
	return failure(errno, "lock, as atomic mode and NFS require,", d.name)
}
