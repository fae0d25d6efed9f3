package binding

import (
	"reflect"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/op"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// An objectTable is a handleTable in which an object has one handle, however often the program is
// given it, until the program has freed it as often. All of it works behind the direct door.
type objectTable[T any] struct {
	handleTable[T]
	recent [1 << recentBits]constant[T] // by a hash of the handle

	eachInUse func(visit func(object *T, mark int64)) // see revive
}

const recentBits = 9

func (t *objectTable[T]) recentAt(handle word) *constant[T] {
	return &t.recent[uint32(handle)*0x9e3779b1>>(32-recentBits)]
}

// findFast is find for a handle that arg has lately been asked for, and otherwise nil.
func (t *objectTable[T]) findFast(handle word) *T {
	if c := t.recentAt(handle); c.handle == handle {
		return c.object
	}
	return nil
}

type naming struct {
	handle word
	copies int // that the program has yet to free; 0 for a predefined handle
}

// namings has an entry, by its address, for each object of any objectTable that has a handle.
var namings door.Map[mem.Addr, naming]

// namingOf takes a pointer of any type.
func namingOf(object any) (naming, bool) {
	return namings.Get(mem.Addr(reflect.ValueOf(object).Pointer()))
}

func objectsOf[T any](f family) objectTable[T] {
	return objectTable[T]{handleTable: handleTable[T]{family: f}}
}

// define makes a predefined handle name an object, or, with nil, nothing any more.
func (t *objectTable[T]) define(handle word, object *T) {
	if old := t.find(handle); old != nil {
		namings.Delete(mem.Of(old))
	}
	t.handleTable.define(handle, object)
	*t.recentAt(handle) = constant[T]{}
	if _, named := namings.Get(mem.Of(object)); object != nil && !named {
		namings.Set(mem.Of(object), naming{handle: handle})
	}
}

// handleOf returns the handle that an object has now, or the null handle.
func (t *objectTable[T]) handleOf(object *T) word {
	if n, ok := namings.Get(mem.Of(object)); ok {
		return n.handle
	}
	return t.null()
}

// acquire returns a handle that must be released once. For nil it is the null handle.
func (t *objectTable[T]) acquire(object *T) (handle word, err error) {
	n, named := namings.Get(mem.Of(object))
	switch {
	case object == nil:
		return t.null(), nil
	case named && n.copies == 0:
		return n.handle, nil
	case !named:
		if n.handle, err = t.add(object); err != nil {
			return n.handle, err
		}
		*t.recentAt(n.handle) = constant[T]{} // which revive may have filled
	}
	n.copies++
	namings.Set(mem.Of(object), n)
	return n.handle, nil
}

func (t *objectTable[T]) release(handle word) {
	object := t.find(handle)
	switch n, _ := namings.Get(mem.Of(object)); n.copies {
	case 0:
	case 1:
		namings.Delete(mem.Of(object))
		t.remove(handle)
		*t.recentAt(handle) = constant[T]{}
		door.Outlive(handle, object)
	default:
		n.copies--
		namings.Set(mem.Of(object), n)
	}
}

// lend gives use a handle of an object that may have none, such as one that the program has freed.
func (t *objectTable[T]) lend(object *T, use func(handle word) error) error {
	handle, err := t.acquire(object)
	if err != nil {
		return err
	}
	defer t.release(handle)
	return use(handle)
}

// The stubs call the methods below.

func (t *objectTable[T]) arg(handle word) (*T, error) {
	object, err := t.handleTable.arg(handle)
	if err != nil {
		return t.revive(handle, err)
	}
	*t.recentAt(handle) = constant[T]{handle, object}
	return object, nil
}

func (t *objectTable[T]) out(at word, object *T) error {
	handle, err := t.acquire(object)
	t.family.ref(at).store(handle)
	return err
}

func (t *objectTable[T]) owned(at word) (*T, error) {
	handle := t.family.ref(at).get()
	object, err := t.arg(handle)
	// Calls return MPI_GROUP_EMPTY and the predefined handlers like any other, to be freed.
	if err == nil && t.isPredefined(handle) && t.family != groupFamily && t.family != errhandlerFamily {
		about := &families[t.family]
		return nil, api.Raise(object, errs.New(about.class, "a predefined %s cannot be freed", about.noun))
	}
	return object, err
}

func (t *objectTable[T]) free(at word) {
	t.release(t.family.ref(at).get())
	t.family.ref(at).store(t.null())
}

// nameInto stores an object's name and returns its length. A null handle has a name too.
func nameInto[T any](into text, table *objectTable[T], handle word, nameOf func(*T) string) (int, error) {
	object, err := table.orNil(handle)
	if err != nil {
		return 0, err
	}
	name := families[table.family].nullName
	if object != nil {
		name = nameOf(object) //door:calls mpiCommGetName\.func
	}
	return into.set(name, abi.MaxObjectName), nil
}

var (
	datatypes = objectsOf[datatype.Type](datatypeFamily)
	groups    = objectsOf[group.Group](groupFamily)
	infos     = objectsOf[info.Info](infoFamily)
	ops       = objectsOf[op.Op](opFamily)
	requests  = handleTable[request.Request]{family: requestFamily}
)

func init() {
	preparations = append(preparations, func() {
		for _, constant := range abi.Datatypes() {
			datatypes.define(constant.Value, datatype.ByName(constant.Name))
		}
		for _, constant := range abi.Ops() {
			ops.define(constant.Value, op.ByName(constant.Name))
		}
		groups.define(abi.GroupEmpty, group.Empty)
	})
}

// hintsArg returns nil for MPI_INFO_NULL.
func hintsArg(handle word) (*info.Info, error) { return infos.orNil(handle) }

// anyRequestArg returns nil for MPI_REQUEST_NULL.
func anyRequestArg(handle word) (*request.Request, error) { return requests.orNil(handle) }
