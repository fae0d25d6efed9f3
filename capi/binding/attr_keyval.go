package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/attr"
	"gompi/core/errs"
	"gompi/internal/mem"
)

// keyvals holds those that the program made. It keeps a freed one until its last attribute is gone.
var keyvals = handleTable[attr.Keyval]{family: keyvalFamily}

// predefinedKeyvals name the attributes that the library sets and the program only reads.
var predefinedKeyvals = map[word]attr.Kind{
	abi.TagUb: attr.Comm, abi.Host: attr.Comm, abi.Io: attr.Comm, abi.WtimeIsGlobal: attr.Comm,
	abi.Appnum: attr.Comm, abi.UniverseSize: attr.Comm, abi.Lastusedcode: attr.Comm, abi.MpixFt: attr.Comm,

	abi.WinBase: attr.Window, abi.WinSize: attr.Window, abi.WinDispUnit: attr.Window,
	abi.WinCreateFlavor: attr.Window, abi.WinModel: attr.Window,
}

// findKeyval returns one of the program's keyvals for a kind of object.
func findKeyval(handle word, kind attr.Kind) (*attr.Keyval, error) {
	if _, predefined := predefinedKeyvals[handle]; predefined {
		return nil, errs.New(errs.Keyval, "the attribute key %d is predefined: its attribute can only be read, from a %s",
			handle, predefinedKeyvals[handle].String())
	}
	key, err := keyvals.arg(handle)
	if err != nil {
		return nil, err
	}
	return key, api.CheckKeyval(key, kind)
}

// addKeyval gives a keyval its handle.
func addKeyval(key *attr.Keyval) (word, error) {
	handle, err := keyvals.add(key)
	key.Retire = func() { keyvals.remove(handle) }
	return handle, err
}

// createKeyval makes a keyval whose callbacks are in C. dupFn is the ABI's constant for copying the
// value. Where an ABI's other predefined callbacks are not null, they are real functions.
func createKeyval(kind attr.Kind, copyFn, dupFn, deleteFn callback, extra mem.Addr) (word, error) {
	key := &attr.Keyval{Kind: kind}
	handle, err := addKeyval(key)
	if copyFn == dupFn {
		key.Copy = attr.CopyValue
	} else if copyFn != 0 {
		key.Copy = func(owner attr.Owner, old *attr.Value) (attr.Value, bool, error) {
			const value, flag = 0, 1
			out := borrowCells()
			defer out.giveBack()
			err := copyFn.call(word(owner), handle, word(extra), seenFromC(old), out.address(value), out.address(flag))
			return attr.Value{Word: out.get(value)}, out.get(flag) != 0, err
		}
	}
	if deleteFn != 0 {
		key.Delete = func(owner attr.Owner, old *attr.Value) error {
			return deleteFn.call(word(owner), handle, seenFromC(old), word(extra))
		}
	}
	return handle, err
}

// seenFromC returns an attribute as a C pointer. The address of an integer serves for an int too,
// as every supported processor is little-endian.
func seenFromC(value *attr.Value) word {
	if value.Integer {
		return word(mem.Of(&value.Word))
	}
	return value.Word
}

func freeKeyval(handle integer, kind attr.Kind) error {
	key, err := findKeyval(handle.get(), kind)
	if err != nil {
		return err
	}
	key.Free()
	return handle.set(abi.KeyvalInvalid)
}

func mpiCommCreateKeyval(copyFn, deleteFn callback, extra mem.Addr) (word, error) {
	return createKeyval(attr.Comm, copyFn, callback(abi.CommDupFn), deleteFn, extra)
}

func mpiKeyvalCreate(copyFn, deleteFn callback, extra mem.Addr) (word, error) {
	return createKeyval(attr.Comm, copyFn, callback(abi.DupFn), deleteFn, extra)
}

func mpiTypeCreateKeyval(copyFn, deleteFn callback, extra mem.Addr) (word, error) {
	return createKeyval(attr.Type, copyFn, callback(abi.TypeDupFn), deleteFn, extra)
}

func mpiWinCreateKeyval(copyFn, deleteFn callback, extra mem.Addr) (word, error) {
	return createKeyval(attr.Window, copyFn, callback(abi.WinDupFn), deleteFn, extra)
}

func mpiCommFreeKeyval(handle integer) error { return freeKeyval(handle, attr.Comm) }
func mpiTypeFreeKeyval(handle integer) error { return freeKeyval(handle, attr.Type) }
func mpiWinFreeKeyval(handle integer) error  { return freeKeyval(handle, attr.Window) }
