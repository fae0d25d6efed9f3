package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/attr"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/rma"
	"gompi/internal/mem"
)

func init() { process.Attributes.OwnerOf, process.Attributes.Lend = ownerOf, lendHandle }

// environmentAttributes are the predefined attributes of communicators, by keyval.
var environmentAttributes = map[word]*attr.Value{}

func defineEnvironmentAttributes() {
	define := func(keyval word, value int) { environmentAttributes[keyval] = &attr.Value{Word: value, Integer: true} }
	define(abi.TagUb, p2p.MaxTag)
	define(abi.Host, abi.ProcNull)
	define(abi.Io, abi.AnySource)
	define(abi.Lastusedcode, process.Codes.LastUsed())
	if define(abi.WtimeIsGlobal, 0); process.SharesClock() {
		define(abi.WtimeIsGlobal, 1)
	}
	if define(abi.MpixFt, 0); process.Settings.FaultTolerance {
		define(abi.MpixFt, 1)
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

func lendHandle(object any, use func(attr.Owner) error) error {
	if t, ok := object.(*datatype.Type); ok {
		return datatypes.lend(t, func(handle word) error { return use(attr.Owner(handle)) })
	}
	return comms.lend(object.(*comm.Comm), func(handle word) error { return use(attr.Owner(handle)) })
}

func setAttribute(object any, kind attr.Kind, keyval word, value attr.Value) error {
	key, err := findKeyval(keyval, kind)
	if err != nil {
		return err
	}
	return process.Attributes.Put(object, key, value)
}

// findAttribute returns nil if the object has no attribute of one of the program's keyvals.
func findAttribute(object any, kind attr.Kind, keyval word) (*attr.Value, error) {
	key, err := findKeyval(keyval, kind)
	if err != nil {
		return nil, err
	}
	return process.Attributes.Get(object, key), nil
}

// storeAttribute gives C the result of a search.
func storeAttribute(into mem.Addr, value *attr.Value, err error) (found bool, _ error) {
	if into == 0 {
		return false, api.NullPointer("attribute_val")
	}
	if value != nil {
		addressOut(word(into), mem.Addr(seenFromC(value)))
	}
	return value != nil, err
}

func deleteAttribute(object any, kind attr.Kind, keyval word) error {
	key, err := findKeyval(keyval, kind)
	if err != nil {
		return err
	}
	return process.Attributes.Delete(object, key)
}

// commAttribute is findAttribute with the predefined attributes.
func commAttribute(c *comm.Comm, keyval word) (*attr.Value, error) {
	if kind, predefined := predefinedKeyvals[keyval]; !predefined || kind != attr.Comm {
		return findAttribute(c, attr.Comm, keyval)
	}
	environmentAttributes[abi.Lastusedcode].Word = process.Codes.LastUsed()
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

// windowAttributes are the predefined attributes of each window that was asked for one, by keyval.
// C gets their addresses, so they last as long as the window.
var windowAttributes = map[*rma.Window]map[word]*attr.Value{}

var windowFlavors = [...]word{
	rma.Created:         abi.WinFlavorCreate,
	rma.Allocated:       abi.WinFlavorAllocate,
	rma.AllocatedShared: abi.WinFlavorShared,
	rma.Dynamic:         abi.WinFlavorDynamic,
}

// windowAttribute is findAttribute with the predefined attributes.
func windowAttribute(w *rma.Window, keyval word) (*attr.Value, error) {
	if kind, predefined := predefinedKeyvals[keyval]; !predefined || kind != attr.Window {
		return findAttribute(w, attr.Window, keyval)
	}
	if windowAttributes[w] == nil {
		base, size, unit := w.Memory()
		windowAttributes[w] = map[word]*attr.Value{
			abi.WinBase:         {Word: word(base)},
			abi.WinSize:         {Word: size, Integer: true},
			abi.WinDispUnit:     {Word: unit, Integer: true},
			abi.WinCreateFlavor: {Word: windowFlavors[w.Flavor()], Integer: true},
			abi.WinModel:        {Word: abi.WinUnified, Integer: true},
		}
	}
	return windowAttributes[w][keyval], nil
}

func mpiWinGetAttr(w *rma.Window, keyval word, into mem.Addr) (bool, error) {
	value, err := windowAttribute(w, keyval)
	return storeAttribute(into, value, err)
}

func mpiWinSetAttr(w *rma.Window, keyval word, value mem.Addr) error {
	return setAttribute(w, attr.Window, keyval, attr.Value{Word: word(value)})
}

func mpiWinDeleteAttr(w *rma.Window, keyval word) error {
	return deleteAttribute(w, attr.Window, keyval)
}
