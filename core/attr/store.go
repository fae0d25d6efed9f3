package attr

import "gompi/internal/door"

// A Store has a Set for each communicator, datatype and window that has been given an attribute.
// Most objects have none, and are lighter without a set of their own. The zero value is empty.
type Store struct {
	// OwnerOf returns the handle of an object, which the callbacks are told.
	OwnerOf func(object any) Owner
	// Lend gives an object that has no handle yet one, for as long as use runs.
	Lend func(object any, use func(Owner) error) error

	sets map[any]*Set
}

func (s *Store) setOf(object any) *Set {
	if s.sets == nil {
		s.sets = map[any]*Set{}
	}
	if s.sets[object] == nil {
		s.sets[object] = new(Set)
	}
	return s.sets[object]
}

// Put sets an attribute of an object.
func (s *Store) Put(object any, key *Keyval, value Value) error {
	return s.setOf(object).Put(s.OwnerOf(object), key, value)
}

// Get returns an attribute of an object, or nil.
func (s *Store) Get(object any, key *Keyval) *Value {
	if set := s.sets[object]; set != nil {
		return set.Get(key)
	}
	return nil
}

// Delete removes an attribute of an object, if it is set.
func (s *Store) Delete(object any, key *Keyval) error {
	if set := s.sets[object]; set != nil {
		return set.Delete(s.OwnerOf(object), key)
	}
	return nil
}

// Clear comes first in freeing an object. If it fails, the object must stay. It works behind either door.
func (s *Store) Clear(object any) (err error) {
	if len(s.sets) > 0 {
		door.Ordinary(func() {
			if set := s.sets[object]; set != nil {
				err = set.Clear(s.OwnerOf(object))
			}
			if err == nil {
				delete(s.sets, object)
			}
		})
	}
	return err
}

// Discard is Clear for an object that goes even if a callback fails.
func (s *Store) Discard(object any) error {
	if set := s.sets[object]; set != nil {
		defer delete(s.sets, object)
		return set.Discard(s.OwnerOf(object))
	}
	return nil
}

// Copy runs the copy callbacks for a duplicate that has no handle yet. It works behind either door.
func (s *Store) Copy(original, duplicate any) (err error) {
	if len(s.sets) > 0 {
		door.Ordinary(func() {
			if set := s.sets[original]; set != nil {
				// The loan is for the delete callbacks that undo a failure.
				err = s.Lend(duplicate, func(loan Owner) error { return set.CopyTo(s.OwnerOf(original), s.setOf(duplicate), loan) })
			}
			if err != nil {
				delete(s.sets, duplicate)
			}
		})
	}
	return err
}
