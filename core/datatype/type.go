package datatype

// A Type is a datatype. Only its name and whether it is committed change visibly after construction.
type Type struct {
	description
	life
	storage storage
}

// description is all of a type that its successor in the same memory does not inherit.
type description struct {
	denseCount int  // the most items that still form one run of bytes
	maxCount   int  // the most items whose size and span fit an int
	countLimit uint // one more than that once the type is committed, and until then 0
	shape
	items loop // of as many items as there may be, which is what a cursor walks

	signature
	basic *Type

	traits // of a predefined type
	origin
	name string

	// Freed is for the C boundary, which notes in it the last handle that the program freed it by.
	Freed int64
}

// Size returns the number of bytes of data in one item.
func (t *Type) Size() int { return t.size }

// LB returns the lower bound.
func (t *Type) LB() int { return t.lb }

// Extent returns the distance from one item to the next, which may be zero or negative.
func (t *Type) Extent() int { return t.extent() }

// TrueLB returns the displacement of an item's lowest byte.
func (t *Type) TrueLB() int { return t.trueLB }

// TrueExtent returns the distance from an item's lowest byte to just past its highest.
func (t *Type) TrueExtent() int { return t.trueUB - t.trueLB }

// Span returns the displacement of the lowest byte of count items, and the distance from there to
// just past the highest. Scratch space for them is length bytes, addressed from its start less low.
func (t *Type) Span(count int) (low, length int) {
	if count == 0 || t.size == 0 {
		return 0, 0
	}
	reach := (count - 1) * t.Extent()
	return t.trueLB + min(reach, 0), t.TrueExtent() + max(reach, -reach)
}

// MaxCount returns the most items that a buffer may hold before its size or span overflows.
func (t *Type) MaxCount() int { return t.maxCount }

// Dense reports whether any number of items form one run of bytes, which starts at TrueLB.
func (t *Type) Dense() bool { return t.denseCount > 1 }

// Basic returns the one predefined type that all of t's data has, or nil if there are several or
// none. A pair such as MPI_DOUBLE_INT counts as one type.
func (t *Type) Basic() *Type { return t.basic }

// Monotonic reports whether the displacements within an item never decrease, as those of a
// filetype must not.
func (t *Type) Monotonic() bool { return !t.descends }

// Ascending reports whether each element of count items starts at or after the end of the one
// before. Then they neither overlap nor go back.
func (t *Type) Ascending(count int) bool {
	return !t.overlaps && (count <= 1 || t.size == 0 || t.Extent() >= t.TrueExtent())
}

// Commit makes the type fit for communication. Its layout was compiled as it was constructed.
func (t *Type) Commit() {
	if !t.Committed() {
		t.countLimit = uint(t.maxCount) + 1
	}
}

// Committed reports whether the type may be used in communication.
func (t *Type) Committed() bool { return t.countLimit != 0 }

// Takes reports whether the type is committed, and count between 0 and MaxCount.
func (t *Type) Takes(count int) bool { return uint(count) < t.countLimit }

// Predefined reports whether the type belongs to the library, so that it cannot be freed.
func (t *Type) Predefined() bool { return t.basic == t || t == LB || t == UB }

// Name returns the name given by SetName; a predefined type starts with that of its constant.
func (t *Type) Name() string { return t.name }

// SetName names the type.
func (t *Type) SetName(name string) { t.name = name }

// Label returns what to call the type in a message.
func (t *Type) Label() string {
	if t.name == "" {
		return "an unnamed datatype"
	}
	return t.name
}
