package binding

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/core/tolerance"
	"gompi/internal/door"
)

// Other libraries count an object's references, so a copy of its freed handle works for as long as another
// object uses it. Here, freeing only leaves a mark on the object, and such a copy starts a search for that.

// frees counts the marks, since a handle's value comes round again and then the latest mark counts.
var frees int64

// markOf returns the mark for an object whose handle is about to be freed.
func markOf[T any](t *objectTable[T], object *T) int64 {
	frees++
	return frees<<32 | int64(uint32(t.handleOf(object)))
}

// revive returns the object that a freed handle named, if another still uses it, or else the refusal.
func (t *objectTable[T]) revive(handle word, refusal error) (found *T, _ error) {
	if found = t.findFast(handle); found != nil {
		return found, nil
	}
	if t.eachInUse != nil && familyOf(handle) == t.family {
		door.Ordinary(func() { found = t.searchInUse(handle) })
	}
	if found == nil || !tolerance.FreedHandle.Tolerated() {
		return nil, refusal
	}
	if tolerance.Observer == nil { // which wants to hear of every use
		*t.recentAt(handle) = constant[T]{handle, found}
	}
	return found, nil
}

func (t *objectTable[T]) searchInUse(handle word) (found *T) {
	var latest int64
	t.eachInUse(func(object *T, mark int64) {
		if uint32(mark) == uint32(handle) && mark > latest {
			found, latest = object, mark
		}
	})
	return found
}

func init() {
	datatypes.eachInUse, groups.eachInUse, errhandlers.eachInUse = eachTypeInUse, eachGroupInUse, eachHandlerInUse
}

// each yields the objects that the program has made and not freed.
func (t *handleTable[T]) each(yield func(*T) bool) {
	for _, s := range t.slots {
		if s.object != nil && !yield(s.object) {
			return
		}
	}
}

func eachTypeInUse(visit func(*datatype.Type, int64)) {
	var todo []*datatype.Type
	for t := range datatypes.each {
		todo = append(todo, t.Recipe().Types...)
	}
	for f := range files.each {
		todo = append(todo, f.View().Etype, f.View().Filetype)
	}
	for r := range requests.each {
		if t, ok := r.Operation().(*p2p.Transfer); ok && r.Persistent() {
			todo = append(todo, t.PersistentBuffer().Type)
		}
	}
	for seen := map[*datatype.Type]bool{}; len(todo) > 0; todo = todo[1:] {
		if t := todo[0]; !seen[t] {
			seen[t], todo = true, append(todo, t.Recipe().Types...)
			if t.Freed != 0 {
				t.Pin() // revive may remember it
			}
			visit(t, t.Freed)
		}
	}
}

func eachGroupInUse(visit func(*group.Group, int64)) {
	for c := range process.Comms.Live() {
		visit(c.Group, c.Group.Freed)
		visit(c.Peers, c.Peers.Freed)
	}
}

func eachHandlerInUse(visit func(*errs.Handler, int64)) {
	of := func(object errs.Scoped) { visit(errs.HandlerOf(object), errs.HandlerOf(object).Freed) }
	if process.Rank == nil {
		return
	}
	for c := range process.Comms.Live() {
		of(c)
	}
	for w := range windows.each {
		of(w)
	}
	for f := range files.each {
		of(f)
	}
}
