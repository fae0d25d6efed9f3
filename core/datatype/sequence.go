package datatype

// A sequence joins loops into one.
type sequence struct {
	room     *storage
	entries  int // that it is expected to get
	children []loop
	// The runs that follow the last child, as in a list.
	offsets, starts []int
	size, end       int // their sum, and where the last one ends
}

// sequenceFor returns a sequence with room for so many runs.
func sequenceFor(room *storage, runs int) sequence {
	both := room.ints.take(2*runs + 1)
	return sequence{room: room, entries: runs, offsets: both[:0:runs], starts: both[runs:runs]}
}

// addCopies appends count > 0 copies of l, the first moved by at and the rest stride apart.
func (s *sequence) addCopies(l *loop, at, count, stride int) {
	if l.isBlock() && (stride == l.unit || count == 1) {
		s.addRun(at+l.offset, count*l.unit)
		return
	}
	copies := *l
	copies.repeat(s.room, count, stride)
	copies.offset += at
	s.add(copies)
}

func (s *sequence) add(l loop) {
	if l.hasAtMost(unrollLimit) || s.entries > 1 && l.hasAtMost(unrollBudget/s.entries) {
		s.unroll(&l)
		return
	}
	s.closeRuns()
	s.children = s.room.loops.append(s.children, l)
}

func (s *sequence) unroll(l *loop) {
	for i := range l.count {
		for k := range l.runs() {
			offset, size := l.run(k)
			s.addRun(l.offset+i*l.stride+offset, size)
		}
	}
}

func (s *sequence) addRun(offset, size int) {
	if offset != s.end || s.size == 0 {
		n := len(s.offsets)
		if n == cap(s.offsets) || n == cap(s.starts) {
			s.offsets, s.starts = s.room.ints.grow(s.offsets), s.room.ints.grow(s.starts)
		}
		s.offsets = s.offsets[:n+1]
		s.starts = s.starts[:n+1]
		s.offsets[n], s.starts[n] = offset, s.size
	}
	s.size, s.end = s.size+size, offset+size
}

// addRuns is addRun for a list, on a new sequence that has room for it. A single length serves all the runs.
// It reports whether there are runs, each at or after the end of the one before.
func (s *sequence) addRuns(lengths []int, lengthUnit int, displacements []int, unit, shift int) (ascending bool) {
	// The first loop leaves the second few enough variables for the registers.
	offsets, starts := s.offsets[:len(displacements)], s.starts[:len(displacements)]
	for i, displacement := range displacements {
		offsets[i], starts[i] = displacement*unit+shift, lengths[min(i, len(lengths)-1)]*lengthUnit
	}
	n, size, end, steps := 0, 0, 0, 0
	for i, offset := range offsets {
		length := starts[i]
		if length == 0 {
			continue
		}
		offsets[n], starts[n] = offset, size
		if offset != end || n == 0 {
			n++
		}
		if size > 0 {
			steps |= offset - end
		}
		size, end = size+length, offset+length
	}
	s.offsets, s.starts, s.size, s.end = offsets[:n], starts[:n], size, end
	return n > 0 && steps >= 0
}

// runs returns the pending runs as a leaf with one body.
func (s *sequence) runs() loop {
	l := s.room.lists.keep(list{offsets: s.offsets, scale: 1, runSize: s.commonSize()})
	if l.runSize == 0 {
		s.starts = s.room.ints.append(s.starts, s.size)
		l.starts = s.starts
	}
	return loop{count: 1, unit: s.size, list: l}
}

// commonSize returns that of the pending runs, or 0 if they differ.
func (s *sequence) commonSize() int {
	size := s.size - s.starts[len(s.starts)-1]
	for i, start := range s.starts {
		if start != i*size {
			return 0
		}
	}
	return size
}

// takeRuns ends the pending runs, and returns them as a loop: a strided one, if they are regular.
func (s *sequence) takeRuns() (l loop) {
	if s.size == 0 {
		return l
	}
	if size := s.commonSize(); size > 0 && evenlySpaced(s.offsets) {
		l = block(s.offsets[0], size)
		l.repeat(s.room, len(s.offsets), s.offsets[min(1, len(s.offsets)-1)]-s.offsets[0])
	} else {
		l = s.runs()
	}
	s.offsets, s.starts, s.size = s.offsets[len(s.offsets):], s.starts[len(s.starts):], 0
	return l
}

func evenlySpaced(places []int) bool {
	for i := 2; i < len(places); i++ {
		if places[i]-places[i-1] != places[1]-places[0] {
			return false
		}
	}
	return true
}

func (s *sequence) closeRuns() {
	if s.size > 0 {
		s.children = s.room.loops.append(s.children, s.takeRuns())
	}
}

func (s *sequence) join() loop {
	if s.children == nil {
		return s.takeRuns()
	}
	if s.closeRuns(); len(s.children) == 1 {
		return s.children[0]
	}
	starts := s.room.ints.take(len(s.children) + 1)
	starts[0] = 0
	for i, child := range s.children {
		starts[i+1] = starts[i] + child.count*child.unit
	}
	return loop{count: 1, unit: starts[len(s.children)], list: s.room.lists.keep(list{starts: starts, children: s.children})}
}
