package tool

import (
	"slices"
	"time"

	"gompi/core/errs"
	"gompi/internal/settings"
)

// An Interface is everything that a process shows to tools. Its lists never change.
type Interface struct {
	Controls   List[*Control]
	Variables  List[*Variable]
	Events     List[*Event]
	Sources    List[*Source]
	Categories List[*Category]

	// The events, by name for those who raise them.
	MessageHeld, FileAccess *Event

	counters *Counters
	running  bool // MPI has been started, with the settings as they were then
	users    int  // calls of Init less calls of Finalize
}

// New describes a process that will run with the given settings.
func New(s *settings.Settings) *Interface {
	t := &Interface{counters: new(Counters)}
	for _, entry := range s.Entries() {
		t.Controls = append(t.Controls, newControl(t, entry))
	}
	t.Sources = List[*Source]{{
		Label: Label{"clock", "The monotonic clock, in nanoseconds from a moment early in the life of the process."},
		start: time.Now(),
	}}
	t.declareVariables()
	t.declareEvents()
	t.declareCategories()
	return t
}

// Attach records that MPI has started: the settings are fixed, and the engine keeps these counters.
func (t *Interface) Attach(counters *Counters) { t.counters, t.running = counters, true }

// Init adds a user of the interface.
func (t *Interface) Init() { t.users++ }

// Finalize removes a user of the interface, and reports whether it was the last.
func (t *Interface) Finalize() (last bool, err error) {
	if err := t.Ready(); err != nil {
		return false, err
	}
	if t.users--; t.users > 0 {
		return false, nil
	}
	for _, event := range t.Events {
		event.forget()
	}
	return true, nil
}

// Ready fails unless the interface has a user.
func (t *Interface) Ready() error {
	if t.users == 0 {
		return errs.New(errs.TNotInitialized, "call MPI_T_init_thread first")
	}
	return nil
}

// A Label names and describes something that a tool can look up.
type Label struct{ Name, Help string }

func (l Label) name() string { return l.Name }

// Named is anything with a Label.
type Named interface{ name() string }

// A List holds the things of one kind, which tools know by their index.
type List[T Named] []T

// At returns the thing with the given index.
func (l List[T]) At(index int) (thing T, err error) {
	if index < 0 || index >= len(l) {
		return thing, errs.New(errs.TInvalidIndex, "index %d is not from 0 to %d", index, len(l)-1)
	}
	return l[index], nil
}

// Index finds the thing with the given name.
func (l List[T]) Index(name string) (int, error) {
	index := slices.IndexFunc(l, func(thing T) bool { return thing.name() == name })
	if index < 0 {
		return 0, errs.New(errs.TInvalidName, "nothing is named %q", name)
	}
	return index, nil
}

func (l List[T]) indices() []int {
	all := make([]int, len(l))
	for i := range all {
		all[i] = i
	}
	return all
}

// An Enum names the values 0, 1, 2... of a variable, or the fields of an event.
type Enum struct {
	Name  string
	Items []string
}

// Item returns the name of a value.
func (e *Enum) Item(index int) (string, error) {
	if index < 0 || index >= len(e.Items) {
		return "", errs.New(errs.TInvalidIndex, "%s has no item %d", e.Name, index)
	}
	return e.Items[index], nil
}
