package datatype

import (
	"math"

	"gompi/core/errs"
)

// A shape is where a type's data lie, whatever they are.
type shape struct {
	bounds
	layout loop // of one item
}

// A builder makes a type from copies of older shapes. Every constructor is written with it. It keeps
// going after an overflow, and reports it at the end.
type builder struct {
	checked
	*Type
}

// start begins a type that has so many blocks and numbers for arguments, and is made of parts.
func start(c Combiner, blocks, numbers int, parts ...*Type) builder {
	t := blank(blocks)
	t.combiner, t.arguments, t.parts = c, t.storage.ints.take(numbers)[:0], t.storage.types.take(len(parts))
	for i, part := range parts { //nolint:staticcheck // copy would call the runtime for pointers
		t.parts[i] = part
	}
	return builder{Type: t}
}

// note records the next arguments, and returns the copy.
func (b *builder) note(values ...int) []int {
	at := len(b.arguments)
	b.arguments = b.arguments[:at+len(values)]
	copy(b.arguments[at:], values)
	return b.arguments[at:]
}

func (s *shape) extent() int { return s.ub - s.lb }

// repeat replaces the shape by count copies of it, the first at displacement at and the rest stride apart.
func (b *builder) repeat(at, count, stride int) {
	if count == 0 || b.overflowed {
		b.shape = shape{}
		return
	}
	if count == 1 && at == 0 {
		return
	}
	old := b.bounds
	b.bounds = bounds{}
	b.include(&b.checked, &old, b.evenly(at, count, stride))
	if b.settle(&b.checked); !b.overflowed {
		b.layout.repeat(&b.storage, count, stride)
		b.layout.offset += at
	}
}

// addBlock includes count > 0 items of old at a displacement, and appends them to the sequence.
func (b *builder) addBlock(s *sequence, old *shape, at, count int) {
	if b.include(&b.checked, &old.bounds, b.evenly(at, count, old.extent())); !b.overflowed {
		s.addCopies(&old.layout, at, count, old.extent())
	}
}

// addScalars is addBlock for the leading members of a structure that are scalars, whose bounds are
// only their sizes, in a shape that has data. It stops at a vast number, and returns how many it took.
func (b *builder) addScalars(s *sequence, lengths, displacements []int, types []*Type) int {
	const vast = 1 << 56
	low, high, align, size := b.trueLB, b.trueUB, b.align, b.size
	last, lastEnd, i := b.last, b.lastEnd, 0
	for ; i < len(types); i++ {
		scalar, at, length := types[i], displacements[i], lengths[i]
		if !scalar.isScalar() || length == 0 || uint(at+vast)|uint(length)|uint(size) >= 2*vast || scalar.size > 32 {
			break
		}
		if at < lastEnd || at < last {
			b.descends, b.overlaps = b.descends || at < last, b.overlaps || at < lastEnd
		}
		bytes := length * scalar.size
		last, lastEnd, size = at+bytes-scalar.size, at+bytes, size+bytes
		low, high, align = min(low, at), max(high, lastEnd), max(align, scalar.align)
		s.addRun(at, bytes)
	}
	b.trueLB, b.trueUB, b.align, b.size, b.last, b.lastEnd = low, high, align, size, last, lastEnd
	return i
}

// addBlocks is addBlock for a list, whose displacements count units of so many bytes. A single length
// serves all the blocks. Unless the numbers are vast, it checks for no overflow, and brings the bounds
// up to date only once.
func (b *builder) addBlocks(s *sequence, old *shape, lengths, displacements []int, unit int) {
	extent, lastLength := old.extent(), len(lengths)-1
	if widest(displacements)+width(unit) > 60 || widest(lengths)+max(width(extent), width(old.size))+width(len(displacements)) > 60 {
		for i, displacement := range displacements {
			if length := lengths[min(i, lastLength)]; length > 0 {
				b.addBlock(s, old, b.mul(displacement, unit), length)
			}
		}
		return
	}
	dense := old.layout.isBlock() && extent == old.size
	if dense && s.addRuns(lengths, old.size, displacements, unit, old.layout.offset) { // the ends are the bounds
		first, final := s.offsets[0]-old.layout.offset, s.end-extent-old.layout.offset
		b.include(&b.checked, &old.bounds, copies{s.size / extent, first, final, first, final, extent})
		return
	}
	first, final, count, longest := 0, 0, 0, 0
	low, high, gap := math.MaxInt, math.MinInt, math.MaxInt
	for i, displacement := range displacements {
		length, at := lengths[min(i, lastLength)], displacement*unit
		if length == 0 {
			continue
		}
		if count == 0 {
			first = at
		} else {
			gap = min(gap, at-final)
		}
		final, count, longest = at+(length-1)*extent, count+length, max(longest, length)
		low, high = min(low, at, final), max(high, at, final)
	}
	if longest > 1 {
		gap = min(gap, extent)
	}
	if count == 0 {
		return
	}
	b.include(&b.checked, &old.bounds, copies{count, first, final, low, high, gap})
	if dense {
		return
	}
	if old.layout.isBlock() && longest == 1 {
		s.addRuns(lengths, old.size, displacements, unit, old.layout.offset)
		return
	}
	for i, displacement := range displacements {
		if length := lengths[min(i, lastLength)]; length > 0 {
			s.addCopies(&old.layout, displacement*unit, length, extent)
		}
	}
}

// join makes the sequence the shape's layout.
func (b *builder) join(s *sequence) {
	if b.settle(&b.checked); !b.overflowed {
		b.layout = s.join()
	}
}

// scatter replaces the shape, which is one run, by a copy at each displacement, and lets the layout
// share the list of those. It declines if merging runs that touch would make moving them faster.
func (b *builder) scatter(displacements []int, unit int) bool {
	const mostMerged = 4 // small blocks in a run, on average
	n, size := len(displacements), b.size
	if n <= unrollLimit || unit <= 0 || !b.layout.isBlock() {
		return false
	}
	found := surveyOf(displacements, size/unit)
	low, high, gap, runs := found.low, found.high, found.gap, n-found.touching
	if size%unit != 0 {
		runs = n
	}
	if runs < n && (size > 16 || runs*mostMerged < n) {
		return false
	}
	old, first := b.bounds, displacements[0]
	b.bounds = bounds{}
	b.include(&b.checked, &old, copies{n, first * unit, displacements[n-1] * unit, b.mul(low, unit), b.mul(high, unit), gap * unit})
	switch b.settle(&b.checked); {
	case b.overflowed:
	case evenlySpaced(displacements):
		b.layout.repeat(&b.storage, n, gap*unit)
		b.layout.offset += first * unit
	default:
		b.layout.unit, b.layout.list = n*size, b.storage.lists.keep(list{offsets: displacements, scale: unit, runSize: size})
	}
	return true
}

// resize replaces the bounds by markers.
func (b *builder) resize(lb, extent int) {
	b.lb, b.ub = lb, b.add(lb, extent)
	b.markedLB, b.markedUB = true, true
}

// finish returns the type of the shape, whose data are items of old. With nil, the caller must give
// it a signature.
func (b *builder) finish(old *Type) (*Type, error) {
	if b.overflowed {
		return nil, errs.New(errs.ValueTooLarge, "the datatype's size or extent does not fit in 64 bits")
	}
	t := b.Type
	t.terms = t.firstTerm[:0]
	t.holdParts(1)
	if old != nil && t.size > 0 {
		t.basic = old.basic
		t.append(old, t.size/old.size)
	}
	t.compile()
	return t, nil
}

// compile derives what buffers and cursors read from the shape.
func (t *Type) compile() {
	t.maxCount = t.mostItems()
	switch {
	case t.size == 0, t.layout.isBlock() && t.Extent() == t.size:
		t.denseCount = math.MaxInt
		return
	case t.layout.isBlock():
		t.denseCount = 1
	}
	if t.items = t.layout; !t.items.fold(&t.storage, t.maxCount, t.Extent()) {
		t.items = nest(&t.layout, t.maxCount, t.Extent())
	}
}
