package datatype

import (
	"math/bits"
	"slices"

	"gompi/internal/door"
)

// Many programs make a type for each message, so the memory of freed types goes to new ones. A type
// counts the others that are made of it, but messages pay for no count: they are asked which types
// they use (MarkInUse) before any is taken (Reclaim). Whatever else keeps a type calls Pin.

// life is how far a type is on its way to being recycled.
type life struct {
	recyclable bool
	freed      bool
	waiting    bool // it is among the pool's freed types
	class      uint8
	holders    int  // its places among the parts of other types
	markedFor  uint // the last Reclaim that must spare it
	next       *Type
}

// pool stays empty in a process that recycles nothing, so there any goroutine may construct types.
var pool struct {
	freed    *Type
	waiting  int
	reclaims uint
	// By the logarithm of the number of blocks, so that a small type never ties up a large one's memory.
	spare [bits.UintSize]*Type
}

func classOf(blocks int) uint8 { return uint8(bits.Len(uint(blocks / unrollLimit))) }

// blank returns an empty type, with the storage of one that had about as many blocks if there is one.
func blank(blocks int) *Type {
	class := classOf(blocks)
	t := pool.spare[class]
	if t == nil {
		t = door.New[Type]()
	} else {
		pool.spare[class] = t.next
		t.storage.reset()
		t.description = description{}
	}
	t.life = life{class: class}
	return t
}

// listedBefore returns the type whose storage blank would take, as new, if that was made of the same
// list of a predefined type. Codes with a fixed mesh make one list again at every step.
func listedBefore(c Combiner, lengths, displacements []int, old *Type) *Type {
	t, at := pool.spare[classOf(len(displacements))], 1+len(lengths)
	if t == nil || t.combiner != c || len(t.arguments) != at+len(displacements) || !old.Predefined() ||
		t.parts[0] != old || !equal(t.arguments[at:], displacements) || !equal(t.arguments[1:at], lengths) {
		return nil
	}
	pool.spare[t.class], t.life = t.next, life{class: t.class}
	t.countLimit, t.name, t.large, t.Freed = 0, "", false, 0
	return t
}

// equal is slices.Equal in pieces, which the runtime compares in vectors.
func equal(a, b []int) bool {
	const piece = 64
	for ; len(a) >= piece; a, b = a[piece:], b[piece:] {
		if *(*[piece]int)(a) != *(*[piece]int)(b) {
			return false
		}
	}
	return slices.Equal(a, b)
}

// AllowRecycling promises, of a type that was just constructed, that the rules above will be kept.
func (t *Type) AllowRecycling() { t.recyclable = true }

// Pin leaves the type to the garbage collector, so that a pointer to it stays good after it is freed.
func (t *Type) Pin() {
	if t.recyclable {
		t.recyclable = false
	}
}

// Free says that the program has given the type up, and reports whether it may be recycled.
func (t *Type) Free() bool {
	if t.recyclable {
		t.freed = true
		t.offer()
	}
	return t.recyclable
}

// offer makes the type wait for Reclaim, if only messages may still be using it.
func (t *Type) offer() {
	if t.freed && t.holders == 0 && !t.waiting {
		t.waiting, t.next, pool.freed = true, pool.freed, t
		pool.waiting++
	}
}

// Footprint returns about how many words the type's lists take.
func (t *Type) Footprint() int { return t.storage.ints.used }

// Waiting returns the number of types that Reclaim would look at.
func Waiting() int { return pool.waiting }

// MarkInUse keeps the type from the next Reclaim.
func (t *Type) MarkInUse() { t.markedFor = pool.reclaims + 1 }

// Reclaim gives the constructors the memory of the freed types that nothing uses.
func Reclaim() {
	var inUse *Type
	for pool.reclaims++; pool.freed != nil; {
		t := pool.freed
		if pool.freed = t.next; t.markedFor == pool.reclaims {
			t.next, inUse = inUse, t
			continue
		}
		t.waiting, t.next = false, nil
		if pool.waiting--; t.recyclable && t.holders == 0 {
			t.holdParts(-1)
			t.next, pool.spare[t.class] = pool.spare[t.class], t
		}
	}
	pool.freed = inUse
}

func (t *Type) holdParts(change int) {
	for _, part := range t.parts {
		if part.recyclable {
			part.holders += change
			part.offer()
		}
	}
}

// EmptyPool leaves all freed types to the garbage collector.
func EmptyPool() {
	for pool.freed != nil {
		t := pool.freed
		pool.freed, t.next = t.next, nil
	}
	pool.waiting = 0
	clear(pool.spare[:])
}
