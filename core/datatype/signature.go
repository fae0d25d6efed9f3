package datatype

import "iter"

// A signature is the sequence of a type's elements. That of a scalar is one term: itself.
type signature struct {
	terms        []term
	elements     int
	externalSize int
	digest       digest  // zero until it is needed
	firstTerm    [1]term // spares most types an allocation
}

// A term is count items of a scalar, or of a type with several terms.
type term struct {
	t     *Type
	count int
}

func (t *Type) isScalar() bool { return len(t.terms) == 1 && t.terms[0].t == t }

// append requires room for another term.
func (s *signature) append(old *Type, count int) {
	if old.size == 0 {
		return
	}
	// No sum exceeds the size of the type that it describes, so none overflows.
	s.elements += count * old.elements
	s.externalSize += count * old.externalSize
	next := term{old, count}
	if len(old.terms) == 1 {
		next = term{old.terms[0].t, count * old.terms[0].count}
	}
	if last := len(s.terms) - 1; last >= 0 && s.terms[last].t == next.t {
		s.terms[last].count += next.count
		return
	}
	s.terms = s.terms[:len(s.terms)+1]
	s.terms[len(s.terms)-1] = next
}

// describeMembers gives a structure its signature and its basic type.
func (t *Type) describeMembers(lengths []int, types []*Type) {
	t.terms = t.storage.terms.take(len(types))[:0]
	for i, member := range types {
		if lengths[i] == 0 || member.size == 0 {
			continue
		}
		if len(t.terms) == 0 {
			t.basic = member.basic
		} else if t.basic != member.basic {
			t.basic = nil
		}
		if t.append(member, lengths[i]); member.digest.weight == 0 {
			t.terms[len(t.terms)-1].t.digested()
		}
	}
}

// digested returns the digest of one item. It recurses at most twice, because a type that has
// several terms digests them when it is made, and no term's type has just one unless it is a scalar.
func (t *Type) digested() *digest {
	if t.digest.weight == 0 {
		sum := emptyDigest
		for _, term := range t.terms {
			sum = sum.then(term.t.digested().times(term.count)) //door:recurses 2
		}
		t.digest = sum
	}
	return &t.digest
}

// A measure is something that adds up over elements.
type measure int

const (
	inBytes measure = iota
	inElements
)

func (t *Type) measured(m measure) int {
	return [...]int{t.size, t.elements}[m]
}

// A prefix sums up the first elements of a sequence of items.
type prefix struct {
	bytes, elements int
	digest          digest // only if it was asked for
	exact           bool   // the amount did not end within an element
}

// prefix returns the whole elements within the given amount of a sequence of t's items.
func (t *Type) prefix(amount int, m measure, digested bool) prefix {
	p := prefix{digest: emptyDigest}
	for terms := []term{{t, t.maxCount}}; amount > 0 && t.size > 0 && len(terms) > 0; {
		next := terms[0]
		count := min(next.count, amount/next.t.measured(m))
		amount -= count * next.t.measured(m)
		p.bytes += count * next.t.size
		p.elements += count * next.t.elements
		if digested {
			p.digest = p.digest.then(next.t.digested().times(count))
		}
		if count == next.count {
			terms = terms[1:]
		} else if terms = next.t.terms; next.t.isScalar() {
			break
		}
	}
	p.exact = amount == 0
	return p
}

// Items returns how many items of t fill size bytes, and whether they do so exactly.
func (t *Type) Items(size int) (count int, exact bool) {
	if t.size == 0 {
		return 0, size == 0
	}
	return size / t.size, size%t.size == 0
}

// Elements returns how many basic elements of a sequence of t's items fill size bytes, and whether
// they do so exactly. A pair is two elements.
func (t *Type) Elements(size int) (count int, exact bool) {
	p := t.prefix(size, inBytes, false)
	return p.elements, p.exact
}

// ElementsSize is the inverse of Elements. It fails if the size overflows, or if t has no elements.
func (t *Type) ElementsSize(count int) (size int, ok bool) {
	p := t.prefix(count, inElements, false)
	return p.bytes, p.exact
}

// Scalars yields the elements of count items in order, as runs of one predefined type. It is
// ordinary Go.
func (t *Type) Scalars(count int) iter.Seq2[*Type, int] { return t.ScalarsFrom(0, count) }

// ScalarsFrom is Scalars without the elements before the one numbered first.
func (t *Type) ScalarsFrom(first, count int) iter.Seq2[*Type, int] {
	type frame struct {
		term
		next int // of the term's own terms
	}
	return func(yield func(*Type, int) bool) {
		whole := signature{terms: make([]term, 0, 1)}
		if whole.append(t, count); count == 0 || t.size == 0 {
			return
		}
		for stack, skip := []frame{{term: whole.terms[0]}}, first; len(stack) > 0; {
			switch top := &stack[len(stack)-1]; {
			case top.count == 0:
				stack = stack[:len(stack)-1]
			case top.next == 0 && skip >= top.t.elements:
				items := min(top.count, skip/top.t.elements)
				top.count, skip = top.count-items, skip-items*top.t.elements
			case top.t.isScalar():
				if !yield(top.t, top.count) {
					return
				}
				top.count = 0
			case top.next == len(top.t.terms):
				top.count, top.next = top.count-1, 0
			default:
				top.next++
				stack = append(stack, frame{term: top.t.terms[top.next-1]})
			}
		}
	}
}
