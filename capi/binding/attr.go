package binding

import (
	"gompi/capi/abi"
	"gompi/core/attr"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// attributes has a set for each communicator, datatype and window that has been given an attribute.
// They belong to the handle, which the callbacks are told, and the objects are lighter without them.
var attributes = map[any]*attr.Set{}

// environmentAttributes are the predefined attributes of communicators, by keyval.
var environmentAttributes = map[word]*attr.Value{}

func defineEnvironmentAttributes() {
	define := func(keyval word, value int) { environmentAttributes[keyval] = &attr.Value{Word: value, Integer: true} }
	define(abi.TagUb, p2p.MaxTag)
	define(abi.Host, abi.ProcNull)
	define(abi.Io, abi.AnySource)
	define(abi.Lastusedcode, lastUsedCode())
	define(abi.WtimeIsGlobal, 1)
	for job, rank := process.Comms.Job(), 0; rank < job.Size(); rank++ {
		if process.Messages.HostOf(job.Proc(rank)) != 0 {
			define(abi.WtimeIsGlobal, 0)
			break
		}
	}
	if launcher := process.Launcher; launcher != nil && launcher.Appnum >= 0 {
		define(abi.Appnum, launcher.Appnum)
	}
	if launcher := process.Launcher; launcher != nil && launcher.UniverseSize > 0 {
		define(abi.UniverseSize, launcher.UniverseSize)
	}
}

func ownerOf(object any) attr.Owner {
	n, _ := namingOf(object)
	return attr.Owner(n.handle)
}

func attributesOf(object any) *attr.Set {
	if attributes[object] == nil {
		attributes[object] = new(attr.Set)
	}
	return attributes[object]
}

func setAttribute(object any, kind attr.Kind, keyval word, value attr.Value) error {
	key, err := findKeyval(keyval, kind)
	if err != nil {
		return err
	}
	return attributesOf(object).Put(ownerOf(object), key, value)
}

// findAttribute returns nil if the object has no attribute of one of the program's keyvals.
func findAttribute(object any, kind attr.Kind, keyval word) (*attr.Value, error) {
	key, err := findKeyval(keyval, kind)
	if set := attributes[object]; set != nil && err == nil {
		return set.Get(key), nil
	}
	return nil, err
}

// storeAttribute gives C the result of a search.
func storeAttribute(into mem.Addr, value *attr.Value, err error) (found bool, _ error) {
	if into == 0 {
		return false, nullArg("attribute_val")
	}
	if value != nil {
		addressOut(word(into), mem.Addr(seenFromC(value)))
	}
	return value != nil, err
}

func deleteAttribute(object any, kind attr.Kind, keyval word) error {
	key, err := findKeyval(keyval, kind)
	if set := attributes[object]; set != nil && err == nil {
		return set.Delete(ownerOf(object), key)
	}
	return err
}

// deleteAttributes comes first in freeing an object. If it fails, the object must stay.
// It works behind either door.
func deleteAttributes(object any) (err error) {
	if len(attributes) == 0 {
		return nil
	}
	door.Ordinary(func() {
		if set := attributes[object]; set != nil {
			err = set.Clear(ownerOf(object))
		}
		if err == nil {
			delete(attributes, object)
		}
	})
	return err
}

// discardAttributes is deleteAttributes for an object that goes even if a callback fails.
func discardAttributes(object any) error {
	defer delete(attributes, object)
	return attributesOf(object).Discard(ownerOf(object))
}

// copyAttributes runs the copy callbacks for a duplicate that has no handle yet.
func copyAttributes[T any](table *objectTable[T], original, duplicate *T) error {
	set := attributes[original]
	if set == nil {
		return nil
	}
	// The loan is for the delete callbacks that undo a failure.
	loan, err := table.acquire(duplicate)
	if err != nil {
		return err
	}
	defer table.release(loan)
	if err = set.CopyTo(ownerOf(original), attributesOf(duplicate), attr.Owner(loan)); err != nil {
		delete(attributes, duplicate)
	}
	return err
}

// commAttribute is findAttribute with the predefined attributes.
func commAttribute(c *comm.Comm, keyval word) (*attr.Value, error) {
	if kind, predefined := predefinedKeyvals[keyval]; !predefined || kind != attr.Comm {
		return findAttribute(c, attr.Comm, keyval)
	}
	environmentAttributes[abi.Lastusedcode].Word = lastUsedCode()
	return environmentAttributes[keyval], nil
}

func mpiCommGetAttr(c *comm.Comm, keyval word, into mem.Addr) (bool, error) {
	value, err := commAttribute(c, keyval)
	return storeAttribute(into, value, err)
}

func mpiCommSetAttr(c *comm.Comm, keyval word, value mem.Addr) error {
	return setAttribute(c, attr.Comm, keyval, attr.Value{Word: word(value)})
}

func mpiCommDeleteAttr(c *comm.Comm, keyval word) error { return deleteAttribute(c, attr.Comm, keyval) }

func mpiAttrGet(c *comm.Comm, keyval word, into mem.Addr) (bool, error) {
	return mpiCommGetAttr(c, keyval, into)
}

func mpiAttrPut(c *comm.Comm, keyval word, value mem.Addr) error {
	return mpiCommSetAttr(c, keyval, value)
}

func mpiAttrDelete(c *comm.Comm, keyval word) error { return mpiCommDeleteAttr(c, keyval) }

func mpiTypeGetAttr(t *datatype.Type, keyval word, into mem.Addr) (bool, error) {
	value, err := findAttribute(t, attr.Type, keyval)
	return storeAttribute(into, value, err)
}

func mpiTypeSetAttr(t *datatype.Type, keyval word, value mem.Addr) error {
	return setAttribute(t, attr.Type, keyval, attr.Value{Word: word(value)})
}

func mpiTypeDeleteAttr(t *datatype.Type, keyval word) error {
	return deleteAttribute(t, attr.Type, keyval)
}
