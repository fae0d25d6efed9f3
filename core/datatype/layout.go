package datatype

// A loop is a body repeated count times, stride bytes apart, from a displacement on. The body is
// another loop, or a list, or else one run of adjacent bytes. A leaf is a loop whose body has only
// runs. The zero loop is empty. Bodies are immutable, and types share them.
type loop struct {
	offset        int
	count, stride int
	unit          int // bytes of data in the body
	inner         *loop
	list          *list
}

// A list holds either runs or loops.
type list struct {
	offsets  []int // of the runs, in units of scale bytes
	scale    int
	runSize  int   // of every run, or 0 if they differ
	starts   []int // without a runSize: the bytes of data before each entry, and in all
	children []loop
}

// A short leaf is written out in its parent, since a cursor finds each leaf from the root. Any leaf
// of unrollLimit runs is short, and so is a longer one if its parent gets no more than unrollBudget.
const unrollLimit, unrollBudget = 8, 128

func block(offset, size int) loop { return loop{offset: offset, count: 1, unit: size} }

func (l *loop) isEmpty() bool   { return l.count == 0 }
func (l *loop) isStrided() bool { return l.inner == nil && l.list == nil }
func (l *loop) isBlock() bool   { return l.count == 1 && l.isStrided() }
func (l *loop) isLeaf() bool    { return l.inner == nil && (l.list == nil || l.list.children == nil) }

func (l *loop) hasAtMost(runs int) bool {
	return l.isLeaf() && l.count <= runs && l.count*l.runs() <= runs
}

// runs returns how many a leaf's body has.
func (l *loop) runs() int {
	if l.list == nil {
		return 1
	}
	return len(l.list.offsets)
}

// run returns the place of a run in a leaf's body, and its size.
func (l *loop) run(i int) (offset, size int) {
	if l.list == nil {
		return 0, l.unit
	}
	return l.list.offsets[i] * l.list.scale, l.list.start(i+1) - l.list.start(i)
}

// start returns the bytes of data before an entry.
func (l *list) start(i int) int {
	if l.runSize > 0 {
		return i * l.runSize
	}
	return l.starts[i]
}

// entryAt returns the index of the run or child that holds the given byte of data.
func (l *list) entryAt(offset int) int {
	if l.runSize > 0 {
		return offset / l.runSize
	}
	low, high := 0, len(l.starts)-1
	for offset > 0 && high-low > 1 {
		if middle := (low + high) / 2; l.starts[middle] <= offset {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// repeat turns l into count > 0 copies of itself, stride bytes apart.
func (l *loop) repeat(room *storage, count, stride int) {
	if !l.fold(room, count, stride) {
		*l = nest(room.loops.keep(*l), count, stride)
	}
}

// fold is repeat where that needs no further level of loops, and reports whether it was so.
func (l *loop) fold(room *storage, count, stride int) bool {
	switch {
	case l.isEmpty() || count == 1:
	case l.isBlock() && stride == l.unit:
		l.unit *= count
	case l.count == 1:
		l.count, l.stride = count, stride
	case l.count*l.stride == stride:
		l.count *= count
	case l.list != nil && l.hasAtMost(unrollBudget): // a cursor needs no help with the rows of a strided leaf
		body := sequenceFor(room, l.count*l.runs())
		body.unroll(l)
		*l = body.runs()
		l.count, l.stride = count, stride
	default:
		return false
	}
	return true
}

func nest(inner *loop, count, stride int) loop {
	return loop{count: count, stride: stride, unit: inner.count * inner.unit, inner: inner}
}
