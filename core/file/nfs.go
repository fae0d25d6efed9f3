package file

import (
	"cmp"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// An NFS client caches a file's pages and size, and trusts them for up to a minute. fsync does not make
// it look again. It also writes back whole pages, over what another host has written beside its own
// bytes. A lock is the remedy for both: taking one drops the cache, only the bytes that were written
// go back while one is held, and they have gone when it is released.
//
// So every access of a file that can be written is made under a lock. One that is only read keeps its
// cache until MPI_File_sync.

// spareByte is locked only to drop the cache. No access reaches it, so that waits for none.
const spareByte = 1 << 62

// An nfsCache is what a disk knows of its host's cache.
type nfsCache struct {
	incoherent bool // other hosts may have caches of their own
	readOnly   bool
	busy       bool // a thread holds a lock of coherently's; the kernel would merge another's with it
	covered    bool // atomic mode holds a lock on all that the access under way touches
}

// noticeNFS decides whether the file needs locks. On one host all ranks share one cache, so there it
// takes the program's word, in the prefix of the name.
func (d *disk) noticeNFS(flags int, severalHosts bool) {
	named := strings.HasPrefix(d.name, "nfs:")
	if named {
		d.system = unix.NFS_SUPER_MAGIC
	}
	d.cache = nfsCache{incoherent: named || severalHosts && d.system == unix.NFS_SUPER_MAGIC, readOnly: flags&unix.O_ACCMODE == unix.O_RDONLY}
}

// coherently makes an access to some of the bytes from low up to high.
func (d *disk) coherently(direction Direction, low, high int, access func() (int, error)) (int, error) {
	if c := d.cache; !c.incoherent || c.readOnly || c.covered {
		return access()
	}
	return d.underLock(direction, low, high, access)
}

// refresh drops what this host has cached of the file.
func (d *disk) refresh() error {
	if !d.cache.incoherent {
		return nil
	}
	direction := Write
	if d.cache.readOnly {
		direction = Read
	}
	_, err := d.underLock(direction, spareByte, spareByte+1, func() (int, error) { return 0, nil })
	return err
}

var pause = unix.Timespec{Nsec: 100_000}

func (d *disk) underLock(direction Direction, low, high int, access func() (int, error)) (int, error) {
	for d.cache.busy { // a Waiter will not do, as progress itself may be the caller
		_, _ = block(unix.SYS_NANOSLEEP, int(mem.Of(&pause)))
	}
	d.cache.busy = true
	defer func() { d.cache.busy = false }()
	if err := d.lock(direction.lock(), low, high); err != nil {
		return 0, err
	}
	n, err := access()
	return n, cmp.Or(err, d.lock(unix.F_UNLCK, low, high))
}

// lock returns the kind that an access in this direction needs.
func (d Direction) lock() int16 {
	if d == Write {
		return unix.F_WRLCK
	}
	return unix.F_RDLCK
}

// severalHosts looks at the job and not at the file's group: other ranks may open the file by themselves.
func (f *File) severalHosts() bool { return f.engine.Spans() || f.engine.Settings.Hosts > 1 }

// forgetNames drops what this host has cached of the names in a path's directory, where another host
// may just have made or replaced the file. Opening a directory does that.
func forgetNames(path string) {
	if fd, err := descriptor.Open(filepath.Dir(path), unix.O_RDONLY|unix.O_DIRECTORY); err == nil {
		_ = unix.Close(fd) // nothing was written
	}
}
