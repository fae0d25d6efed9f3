package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// The handle of an object that the program made is a negative int, which no ABI uses for a
// predefined one except in the family that is skipped below:
//
//	1 | family (4 bits) | generation (5 bits) | index (22 bits)
const (
	indexBits      = 22
	generationBits = 5
	mostHandles    = 1 << indexBits
	generationMask = (1<<generationBits - 1) << indexBits
)

// A family is a kind of handle. Since it is part of the handle, no other table accepts it.
type family int

const (
	commFamily family = 2 + iota // the handles of MPICH's pair types look like family 1
	datatypeFamily
	errhandlerFamily
	fileFamily
	groupFamily
	infoFamily
	keyvalFamily
	messageFamily
	opFamily
	requestFamily
	sessionFamily
	toolFamily
	windowFamily
	numFamilies
)

var families = [numFamilies]struct {
	noun, nullName string
	class          errs.Class
	null           word
}{
	commFamily:       {"communicator", "MPI_COMM_NULL", errs.Comm, abi.CommNull},
	datatypeFamily:   {"datatype", "MPI_DATATYPE_NULL", errs.Type, abi.DatatypeNull},
	errhandlerFamily: {"error handler", "MPI_ERRHANDLER_NULL", errs.Errhandler, abi.ErrhandlerNull},
	fileFamily:       {"file", "MPI_FILE_NULL", errs.File, abi.FileNull},
	groupFamily:      {"group", "MPI_GROUP_NULL", errs.Group, abi.GroupNull},
	infoFamily:       {"info object", "MPI_INFO_NULL", errs.Info, abi.InfoNull},
	keyvalFamily:     {"attribute key", "MPI_KEYVAL_INVALID", errs.Keyval, abi.KeyvalInvalid},
	messageFamily:    {"message", "MPI_MESSAGE_NULL", errs.Request, abi.MessageNull},
	opFamily:         {"operation", "MPI_OP_NULL", errs.Op, abi.OpNull},
	requestFamily:    {"request", "MPI_REQUEST_NULL", errs.Request, abi.RequestNull},
	sessionFamily:    {"session", "MPI_SESSION_NULL", errs.Session, abi.SessionNull},
	toolFamily:       {"tool handle", "null", errs.TInvalidHandle, 0},
	windowFamily:     {"window", "MPI_WIN_NULL", errs.Win, abi.WinNull},
}

func (f family) firstHandle(index int) int32 {
	return int32(1<<31 | uint32(f)<<(generationBits+indexBits) | uint32(index))
}

func familyOf(handle word) family {
	if f := family(handle >> (generationBits + indexBits) & 15); handle>>31 == -1 && f < numFamilies {
		return f
	}
	return 0
}

// reject explains why a handle names nothing in this family.
//
//go:noinline
func (f family) reject(handle word) error {
	about, other := &families[f], familyOf(handle)
	switch {
	case handle == about.null:
		return errs.New(about.class, "the %s is %s", about.noun, about.nullName)
	case other == f:
		return errs.New(about.class, "the %s %#x has been freed", about.noun, uint32(handle))
	case other >= commFamily:
		return errs.New(about.class, "the %s %#x is a handle of another kind (%s)", about.noun, uint32(handle), families[other].noun)
	}
	return errs.New(about.class, "%#x is not the handle of any %s", uint64(handle), about.noun)
}

// ref returns the handle at an address. Three families have the same width in every ABI.
func (f family) ref(at word) integer {
	switch f {
	case fileFamily, toolFamily:
		return intRef(at, wide)
	case keyvalFamily:
		return intRef(at, narrow)
	default:
		return intRef(at, mem.SizeOf[abi.Handle]() == 8)
	}
}

// A handleRef is the address of a handle of any other family in the program's memory.
type handleRef mem.Addr

func (r handleRef) get() word       { return word(*mem.At[abi.Handle](mem.Addr(r))) }
func (r handleRef) set(handle word) { *mem.At[abi.Handle](mem.Addr(r)) = abi.Handle(handle) }

// handleArray is an array of handles in the program's memory.
type handleArray struct {
	addr mem.Addr
	n    int
}

func (a handleArray) len() int           { return a.n }
func (a handleArray) at(i int) handleRef { return handleRef(a.addr.Add(i * mem.SizeOf[abi.Handle]())) }

// A handleTable maps the handles of one family to objects. All of it works behind the direct door.
// Where an object must also lead to its handle, objectTable adds that.
type handleTable[T any] struct {
	family     family
	slots      []slot[T]
	firstFree  int32 // an index plus one
	shared     *T    // see share
	predefined [256]constant[T]
}

type slot[T any] struct {
	object   *T
	handle   int32
	nextFree int32
}

// A constant is a predefined handle. These are hashed, since each ABI numbers them its own way.
type constant[T any] struct {
	handle word
	object *T
}

func hashHandle(handle word) uint8 { return uint8(uint64(handle) * 0x9e3779b97f4a7c15 >> 56) }

func (t *handleTable[T]) constant(handle word) *constant[T] {
	for i := hashHandle(handle); ; i++ {
		if c := &t.predefined[i]; c.handle == handle || c.handle == 0 && c.object == nil {
			return c
		}
	}
}

// define makes a predefined handle name an object, or, with nil, nothing any more.
func (t *handleTable[T]) define(handle word, object *T) {
	*t.constant(handle) = constant[T]{handle, object}
}

// findFast is find for a family that has no predefined objects, and small enough to be inlined.
func (t *handleTable[T]) findFast(handle word) *T {
	if i := handle & (mostHandles - 1); i < len(t.slots) {
		if s := &t.slots[i]; word(s.handle) == handle {
			return s.object
		}
	}
	return nil
}

// find returns nil unless the handle names an object.
func (t *handleTable[T]) find(handle word) *T {
	if object := t.findFast(handle); object != nil {
		return object
	}
	return t.constant(handle).object
}

func (t *handleTable[T]) isPredefined(handle word) bool { return familyOf(handle) != t.family }

func (t *handleTable[T]) null() word { return families[t.family].null }

// add gives an object a new handle.
func (t *handleTable[T]) add(object *T) (word, error) {
	if t.firstFree == 0 {
		if err := t.grow(); err != nil {
			return t.null(), err
		}
	}
	return t.fill(object), nil
}

// share gives an object the first slot for good. out then hands its one handle out any number of times.
func (t *handleTable[T]) share(object *T) {
	_, _ = t.add(object) // the table is empty
	t.shared = object
}

// fill is add when there is a free slot.
func (t *handleTable[T]) fill(object *T) word {
	s := &t.slots[t.firstFree-1]
	t.firstFree, s.object = s.nextFree, object
	return word(s.handle)
}

func (t *handleTable[T]) grow() error {
	n := len(t.slots)
	if n == mostHandles {
		return errs.New(errs.NoMem, "there are %d live handles of this kind (%s), which is the limit; free some", n, families[t.family].noun)
	}
	t.slots = door.Append(t.slots, slot[T]{handle: t.family.firstHandle(n)})
	t.firstFree = int32(n + 1)
	return nil
}

// remove ends a live handle. A predefined one stays, and so does the successor of one that is gone.
func (t *handleTable[T]) remove(handle word) {
	i := handle & (mostHandles - 1)
	if i >= len(t.slots) || word(t.slots[i].handle) != handle || t.slots[i].object == t.shared {
		return
	}
	s := &t.slots[i]
	s.object, s.handle = nil, s.handle&^generationMask|(s.handle+mostHandles)&generationMask
	s.nextFree, t.firstFree = t.firstFree, int32(i+1)
}

// The stubs call the methods below.

func (t *handleTable[T]) arg(handle word) (*T, error) {
	if object := t.find(handle); object != nil {
		return object, nil
	}
	return nil, t.family.reject(handle)
}

// orNil is arg for a handle that may be null.
func (t *handleTable[T]) orNil(handle word) (*T, error) {
	if handle == t.null() {
		return nil, nil
	}
	return t.arg(handle)
}

func (t *handleTable[T]) ref(at word) handleRef { return handleRef(at) }

func (t *handleTable[T]) array(at word, n length) handleArray {
	return handleArray{mem.Addr(at), int(n)}
}

// out stores a new handle for an object, or the null handle for nil.
func (t *handleTable[T]) out(at word, object *T) (err error) {
	var handle word
	switch {
	case object == nil:
		handle = t.null()
	case object == t.shared:
		handle = word(t.slots[0].handle)
	case t.firstFree != 0:
		handle = t.fill(object)
	default:
		handle, err = t.add(object)
	}
	handleRef(at).set(handle)
	return err
}

// clear ends the handle at r, and sets it to null.
func (t *handleTable[T]) clear(r handleRef) {
	t.remove(r.get())
	r.set(t.null())
}
