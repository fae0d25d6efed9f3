package file

import (
	"strconv"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// A mapper writes many small runs by storing them into a mapping of the file.
//
// The usual way, to read a window, patch it and write it back, undoes what another process writes
// into the gaps meanwhile, unless every writer of the file takes locks. Stores touch no byte but
// their own. They need one page cache for all writers, so this is only for local file systems.
type mapper struct {
	fd      *descriptor.Held // for reading and writing, as a mapping demands; nil until it is opened
	refused bool
}

func (m *mapper) close() { _ = m.fd.Close() } // nothing was written through it

// canMap reports whether the file may be written through a mapping.
func (d *disk) canMap() bool {
	if m := &d.mapper; d.local() && m.fd == nil && !m.refused {
		fd, err := descriptor.Open("/proc/self/fd/"+strconv.Itoa(d.fd.Number()), unix.O_RDWR)
		if m.refused = err != nil; !m.refused {
			m.fd = descriptor.Hold(fd)
		}
	}
	return d.mapper.fd != nil
}

// store writes the pieces, whose data lie packed at src, and reports whether it could. If not, plain
// writes will either succeed or say what is wrong.
func (d *disk) store(list pieces, src mem.Addr) bool {
	low, high := list.bounds()
	// A mapping cannot extend a file, and ftruncate could shrink one that another rank has extended.
	if list[len(list)-1].end() != high {
		return false
	}
	if _, err := d.write(src.Add(list.bytes()-1), 1, high-1); err != nil {
		return false
	}
	low &^= mem.PageSize - 1
	image, errno := mem.MapFile(d.mapper.fd.Number(), low, high-low)
	if errno != 0 {
		return false
	}
	defer mem.Unmap(image, high-low)
	// This turns a full disk into an error number, where a store would raise SIGBUS.
	if _, errno := block(unix.SYS_MADVISE, int(image), high-low, unix.MADV_POPULATE_WRITE); errno != 0 {
		return false
	}
	list.scatter(image.Add(-low), src)
	return true
}
