package file

import (
	"math"

	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/internal/mem"
)

const (
	// windowSize is how much of the file an independent access handles at a time.
	windowSize = 1 << 20
	// callCost is how many bytes can be copied in the time of one more system call.
	callCost = 4 << 10
	// fewRuns is the most runs for which setting up a mapping does not pay.
	fewRuns = 16
)

// runAlone moves the data without help from other ranks.
func (t *transfer) runAlone() {
	for t.walk.left > 0 {
		offset, size := t.walk.peek()
		if t.data.direct && (size == t.walk.left || size >= windowSize) {
			t.moveRun(offset, size)
		} else {
			t.moveWindow(offset)
		}
	}
}

// runAtomically is runAlone under a lock on all that it may touch.
func (t *transfer) runAtomically() {
	f := t.file
	if t.walk.left == 0 {
		return
	}
	// The kernel's lock does not keep out the other threads that use this handle.
	for w := f.engine.Progress.Waiter(); f.locked; {
		w.Step()
	}
	f.locked, f.disk.cache.covered = true, true
	low, high, _ := t.walk.bounds()
	t.fail(f.disk.lock(t.direction.lock(), low, high))
	t.runAlone()
	t.fail(f.disk.lock(unix.F_UNLCK, low, high))
	f.locked, f.disk.cache.covered = false, false
	f.engine.Progress.Signal()
}

// moveRun moves one run straight between the file and the user's buffer.
func (t *transfer) moveRun(offset, size int) {
	t.walk.skip(size)
	disk, data := t.file.disk, t.data.next(size, 0)
	n, err := disk.coherently(t.direction, offset, offset+size, func() (int, error) { return disk.move(t.direction, data, size, offset) })
	t.account(n, size, err)
}

// moveWindow moves the runs in the window that starts at offset.
func (t *transfer) moveWindow(offset int) {
	arena, disk := &t.file.engine.Arena, t.file.disk
	room := min(t.walk.left, windowSize)
	scratch := arena.Alloc(listSize + room)
	if scratch == 0 {
		t.fail(noScratch(listSize + room))
		return
	}
	defer arena.Free(scratch, listSize+room)
	list := t.walk.list(scratch, offset, offset+min(windowSize, math.MaxInt-offset))
	size := list.bytes()
	packed := t.data.next(size, scratch.Add(listSize))
	low, high := list.bounds()
	if t.direction == Read {
		n, err := disk.coherently(Read, low, high, func() (int, error) { return disk.readPieces(list, packed, arena) })
		t.fail(t.data.put(packed, n))
		t.account(n, size, err)
	} else if t.fail(t.data.get(packed, size)); t.err == nil {
		n, err := disk.coherently(Write, low, high, func() (int, error) { return disk.writePieces(list, packed) })
		t.account(n, size, err)
	}
}

// account notes that n bytes were moved of those wanted. Fewer means an error or the end of the file.
func (t *transfer) account(n, wanted int, err error) {
	if t.moved += n; n < wanted {
		t.walk.left = 0
	}
	t.fail(err)
}

func noScratch(size int) error {
	return errs.New(errs.NoMem, "there is no memory for a buffer of %d bytes", size)
}

// crowded reports whether touching all that the pieces span costs less than a call for each run.
func (l pieces) crowded() bool {
	low, high := l.bounds()
	return (l.runs()-1)*callCost > high-low
}

// readPieces reads to dst, packed, until a byte is missing, and returns how many it read.
func (d *disk) readPieces(list pieces, dst mem.Addr, arena *mem.Arena) (int, error) {
	if low, high := list.bounds(); list.crowded() && !d.stream {
		if image := arena.Alloc(high - low); image != 0 {
			defer arena.Free(image, high-low)
			n, err := d.read(image, high-low, low)
			return list.gather(dst, image.Add(-low), low+n), err
		}
	}
	return d.moveEach(Read, list, dst)
}

// writePieces writes the packed data at src, and returns how many bytes it wrote.
func (d *disk) writePieces(list pieces, src mem.Addr) (int, error) {
	if list.runs() > fewRuns && list.crowded() && d.canMap() && d.store(list, src) {
		return list.bytes(), nil
	}
	return d.moveEach(Write, list, src)
}

// moveEach makes a system call for each run.
func (d *disk) moveEach(direction Direction, list pieces, packed mem.Addr) (done int, err error) {
	for _, p := range list {
		for i := range p.count {
			n, err := d.move(direction, packed.Add(done), p.size, p.offset+i*p.stride)
			if done += n; n < p.size {
				return done, err
			}
		}
	}
	return done, nil
}

func (d *disk) move(direction Direction, data mem.Addr, n, offset int) (int, error) {
	if direction == Write {
		d.reserve(n, offset)
		return d.write(data, n, offset)
	}
	return d.read(data, n, offset)
}
