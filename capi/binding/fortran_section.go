package binding

// The routines of mpi_f08 call these for a buffer that is an array section with gaps.

import (
	"bytes"

	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// sectionOf is given an element's size, and then the extent and the stride of each dimension.
func sectionOf(shape integers) datatype.Section {
	values := shape.values()
	section := datatype.NewSection(values[0])
	for i := 1; i+1 < len(values); i += 2 {
		section.Repeat(values[i], values[i+1])
	}
	return section
}

// raiseOnHandle is raise for the handle of a communicator, a window or a file.
func raiseOnHandle(handle word, err error) error {
	if c := comms.find(handle); c != nil {
		return api.Raise(c, err)
	}
	if w := windows.find(handle); w != nil {
		return api.Raise(w, err)
	}
	if f := files.find(handle); f != nil {
		return api.Raise(f, err)
	}
	return err
}

// mpixSectionType returns no type for a bad count or datatype, which the routine itself will refuse.
func mpixSectionType(shape integers, count int, handle, owner word) (*datatype.Type, error) {
	t := datatypes.find(handle)
	if t == nil || !t.Takes(count) {
		return nil, nil
	}
	placed, err := sectionOf(shape).Place(count, t)
	return placed, raiseOnHandle(owner, err)
}

func mpixSectionRefuse(owner word) error {
	return raiseOnHandle(owner, errs.New(errs.Buffer, "the buffer is an array section with gaps, but this routine needs contiguous memory"))
}

// A sectionCopy is a contiguous copy of a section, for a collective, whose datatype describes
// more than this one buffer.
type sectionCopy struct {
	section datatype.Buffer
	element int
	addr    mem.Addr
	before  []byte // what a copy that may be written held at the start
}

var sectionCopies = map[mem.Addr]*sectionCopy{}

func mpixSectionCopy(first mem.Addr, shape integers, written bool, owner word) (mem.Addr, error) {
	for _, c := range checkedCopies {
		c.free()
	}
	checkedCopies = nil
	section := sectionOf(shape)
	layout, err := section.Place(section.Size(), datatype.Byte)
	if err != nil {
		return 0, raiseOnHandle(owner, err)
	}
	c := &sectionCopy{section: datatype.Buffer{Addr: first, Count: 1, Type: layout}, element: shape.at(0).get()}
	if c.addr = scratch.Alloc(section.Size()); c.addr == 0 {
		return 0, raiseOnHandle(owner, errs.New(errs.NoMem, "there is no memory to copy an array section of %d bytes", section.Size()))
	}
	if written {
		c.before = make([]byte, section.Size())
	}
	c.fill()
	sectionCopies[c.addr] = c
	return c.addr, nil
}

func (c *sectionCopy) fill() {
	c.section.Pack(c.addr, c.section.Size())
	copy(c.before, mem.Bytes(c.addr, len(c.before)))
}

// storeChanges leaves the other elements alone: the program may use those that the operation does not.
func (c *sectionCopy) storeChanges() {
	after := mem.Bytes(c.addr, len(c.before))
	var cursor datatype.Cursor
	cursor.Reset(c.section)
	for start := 0; start < len(after); {
		end := start
		for end < len(after) && !bytes.Equal(after[end:end+c.element], c.before[end:end+c.element]) {
			end += c.element
		}
		if end > start {
			cursor.Seek(start)
			cursor.Unpack(c.addr.Add(start), end-start)
		}
		start = end + c.element
	}
}

func (c *sectionCopy) free() { scratch.Free(c.addr, c.section.Size()) }

// checkedCopies are those whose requests have ended under --check, which reads them once more after that.
var checkedCopies []*sectionCopy

func (c *sectionCopy) release() {
	if process.Settings.Check {
		checkedCopies = door.Append(checkedCopies, c)
	} else {
		c.free()
	}
}

// mpixSectionReturn ends a copy: at once, or else along with the request of the routine that used it.
func mpixSectionReturn(addr mem.Addr, at handleRef) error {
	c := sectionCopies[addr]
	if c == nil {
		return errs.New(errs.Buffer, "%#x is not the copy of an array section", uintptr(addr))
	}
	delete(sectionCopies, addr)
	if r := requests.findFast(at.get()); r != nil {
		requests.rename(at.get(), request.Relay(r, request.Hooks{Starting: c.fill, Completed: c.storeChanges, Released: c.release}))
	} else {
		c.storeChanges()
		c.free()
	}
	return nil
}

// rename makes a live handle stand for another object.
func (t *handleTable[T]) rename(handle word, object *T) {
	t.slots[handle&(mostHandles-1)].object = object
}
