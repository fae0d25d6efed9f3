package datatype

import "gompi/core/errs"

// Represent returns t as it lies in a file whose data representation gives each scalar the size that
// sizeOf returns, and no alignment. Displacements that were given in items scale with those sizes;
// those given in bytes stay. The result is committed, and good only for its bounds and layout.
func (t *Type) Represent(sizeOf func(scalar *Type) (int, error)) (*Type, error) {
	done := map[*Type]*Type{LB: LB, UB: UB}
	for pending := []*Type{t}; len(pending) > 0; {
		next, before := pending[len(pending)-1], len(pending)
		if done[next] != nil {
			pending = pending[:before-1]
			continue
		}
		var parts []*Type
		for _, part := range next.constituents() {
			if parts = append(parts, done[part]); done[part] == nil {
				pending = append(pending, part)
			}
		}
		if len(pending) > before {
			continue
		}
		made, err := next.representWith(parts, sizeOf)
		if err != nil {
			return nil, err
		}
		made.Commit()
		done[next] = made
	}
	return done[t], nil
}

// constituents returns the types that t was made of.
func (t *Type) constituents() []*Type {
	if t.group == GroupPair {
		return []*Type{t.value, t.index}
	}
	return t.parts
}

func (t *Type) representWith(parts []*Type, sizeOf func(*Type) (int, error)) (*Type, error) {
	switch {
	case t.group == GroupPair:
		return Struct([]int{1, 1}, []int{0, parts[0].size}, parts)
	case !t.Predefined():
		return t.Recipe().remake(parts)
	}
	size, err := sizeOf(t)
	if err != nil {
		return nil, err
	}
	if size <= 0 {
		return nil, errs.New(errs.Conversion, "the data representation gives %s an extent of %d", t.Label(), size)
	}
	return opaque(size, 1), nil
}
