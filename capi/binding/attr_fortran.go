package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/attr"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/rma"
)

// Fortran reads any attribute as an integer: the one that was set, or else C's pointer. The
// routines of MPI 1 extend the sign of what they set, and return the low half of what they find.

func integerValue(value word) attr.Value { return attr.Value{Word: value, Integer: true} }

func keyvalInC(keyval word) word {
	if _, predefined := predefinedKeyvals[keyval-abi.FortranKeyvalOffset]; predefined {
		return keyval - abi.FortranKeyvalOffset
	}
	return keyval
}

func storeInteger(into integer, value *attr.Value, err error) (found bool, _ error) {
	if value != nil {
		into.store(value.Word)
	}
	return value != nil, err
}

func mpiCommGetAttrFortran(c *comm.Comm, keyval word, into integer) (bool, error) {
	value, err := commAttribute(c, keyvalInC(keyval))
	return storeInteger(into, value, err)
}

func mpiTypeGetAttrFortran(t *datatype.Type, keyval word, into integer) (bool, error) {
	value, err := findAttribute(t, attr.Type, keyval)
	return storeInteger(into, value, err)
}

func mpiWinGetAttrFortran(w *rma.Window, keyval word, into integer) (bool, error) {
	value, err := windowAttribute(w, keyvalInC(keyval))
	return storeInteger(into, value, err)
}

func mpiCommSetAttrFortran(c *comm.Comm, keyval, value word) error {
	return setAttribute(c, attr.Comm, keyval, integerValue(value))
}

func mpiTypeSetAttrFortran(t *datatype.Type, keyval, value word) error {
	return setAttribute(t, attr.Type, keyval, integerValue(value))
}

func mpiWinSetAttrFortran(w *rma.Window, keyval, value word) error {
	return setAttribute(w, attr.Window, keyval, integerValue(value))
}

func mpiCommCreateKeyvalFortran(copyFn, deleteFn callback, extra word) (word, error) {
	return createFortranKeyval(attr.Comm, wide, copyFn, deleteFn, extra)
}

func mpiTypeCreateKeyvalFortran(copyFn, deleteFn callback, extra word) (word, error) {
	return createFortranKeyval(attr.Type, wide, copyFn, deleteFn, extra)
}

func mpiWinCreateKeyvalFortran(copyFn, deleteFn callback, extra word) (word, error) {
	return createFortranKeyval(attr.Window, wide, copyFn, deleteFn, extra)
}

func mpiKeyvalCreateFortran(copyFn, deleteFn callback, extra word) (word, error) {
	return createFortranKeyval(attr.Comm, narrow, copyFn, deleteFn, extra)
}

// createFortranKeyval makes a keyval whose callbacks take values of the width w. Each has an error
// code as its last argument.
func createFortranKeyval(kind attr.Kind, w width, copyFn, deleteFn callback, extra word) (word, error) {
	if copyFn == 0 || deleteFn == 0 {
		return abi.KeyvalInvalid, api.NullPointer("a callback")
	}
	key := &attr.Keyval{Kind: kind}
	handle, err := addKeyval(key)
	key.Copy = func(owner attr.Owner, old *attr.Value) (attr.Value, bool, error) {
		const value, flag, code = 4, 5, 6
		c := borrowCells()
		defer c.giveBack()
		copyFn.run(c.hold(0, abi.InFortran(word(owner))), c.hold(1, handle), c.hold(2, extra), c.hold(3, old.Word),
			c.address(value), c.address(flag), c.address(code))
		copied := integerValue(intRef(c.address(value), w).get())
		if copied.Word == old.Word {
			copied = *old // so that MPI_COMM_DUP_FN leaves a pointer of C's what it was
		}
		return copied, c.get(flag) != 0, process.Codes.Err(int(int32(c.get(code))))
	}
	key.Delete = func(owner attr.Owner, old *attr.Value) error {
		const code = 4
		c := borrowCells()
		defer c.giveBack()
		deleteFn.run(c.hold(0, abi.InFortran(word(owner))), c.hold(1, handle), c.hold(2, old.Word), c.hold(3, extra), c.address(code))
		return process.Codes.Err(int(int32(c.get(code))))
	}
	return handle, err
}
