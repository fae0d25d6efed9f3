package attr

import "container/list"

// A Set is the attributes of one object, in the order that they were set. The zero value is empty.
type Set struct {
	order list.List // of *attribute
	byKey map[*Keyval]*attribute
}

type attribute struct {
	key      *Keyval
	value    Value
	place    *list.Element // nil once it is gone
	deleting bool          // its delete callback is running
}

// Empty reports whether there are no attributes.
func (s *Set) Empty() bool { return len(s.byKey) == 0 }

// Get returns the value of key, or nil. The value stays at its address while it is set.
func (s *Set) Get(key *Keyval) *Value {
	if a := s.byKey[key]; a != nil {
		return &a.value
	}
	return nil
}

// Put sets the value of key, after deleting any earlier one.
func (s *Set) Put(owner Owner, key *Keyval, value Value) error {
	key.hold() // the old attribute may be all that keeps a freed keyval from retiring
	defer key.release()
	if err := s.Delete(owner, key); err != nil {
		return err
	}
	s.drop(s.byKey[key]) // one that was set while the callback ran
	s.add(key, value)
	return nil
}

func (s *Set) add(key *Keyval, value Value) {
	key.hold()
	if s.byKey == nil {
		s.byKey = map[*Keyval]*attribute{}
	}
	a := &attribute{key: key, value: value}
	s.byKey[key], a.place = a, s.order.PushBack(a)
}

func (s *Set) drop(a *attribute) {
	if a != nil && a.place != nil {
		s.order.Remove(a.place)
		delete(s.byKey, a.key)
		a.place = nil
		a.key.release()
	}
}

// Delete removes the attribute of key, if there is one. A callback that deletes or replaces its
// own attribute is not called again.
func (s *Set) Delete(owner Owner, key *Keyval) error {
	a := s.byKey[key]
	if a != nil && key.Delete != nil && !a.deleting {
		a.deleting = true
		err := key.Delete(owner, &a.value)
		a.deleting = false
		if err != nil {
			return err
		}
	}
	s.drop(a)
	return nil
}

// Clear deletes every attribute, the newest first, and those that the callbacks set meanwhile. It
// stops at the first callback that fails.
func (s *Set) Clear(owner Owner) error {
	for !s.Empty() {
		if err := s.Delete(owner, s.newest().key); err != nil {
			return err
		}
	}
	return nil
}

// Discard is Clear for an object that goes away whatever its callbacks say. It returns the first
// of their errors.
func (s *Set) Discard(owner Owner) (first error) {
	for !s.Empty() {
		a := s.newest()
		if err := s.Delete(owner, a.key); first == nil {
			first = err
		}
		s.drop(a)
	}
	return first
}

func (s *Set) newest() *attribute { return s.order.Back().Value.(*attribute) }

// CopyTo gives the empty set of a duplicate of owner what the copy callbacks choose. If one fails,
// the copies made so far are deleted again.
func (s *Set) CopyTo(owner Owner, duplicate *Set, duplicateOwner Owner) error {
	all := make([]*attribute, 0, len(s.byKey))
	for e := s.order.Front(); e != nil; e = e.Next() {
		all = append(all, e.Value.(*attribute))
	}
	for _, a := range all {
		if a.key.Copy == nil || a.place == nil {
			continue
		}
		a.key.hold()
		value, keep, err := a.key.Copy(owner, &a.value)
		if keep && err == nil {
			duplicate.add(a.key, value)
		}
		a.key.release()
		if err != nil {
			_ = duplicate.Discard(duplicateOwner) // the copy's error is the one to report
			return err
		}
	}
	return nil
}
