package binding

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/internal/mem"
)

func mpiOpCreateFortran(large largeCounts, function callback, commutative bool) (*op.Op, error) {
	return createOp(large, userFunction{callback: function, fortran: true}, commutative)
}

func mpiCommCreateErrhandlerFortran(f callback) (*errs.Handler, error) {
	return newFortranErrhandler(f, commFamily)
}

func mpiFileCreateErrhandlerFortran(f callback) (*errs.Handler, error) {
	return newFortranErrhandler(f, fileFamily)
}

func mpiSessionCreateErrhandlerFortran(f callback) (*errs.Handler, error) {
	return newFortranErrhandler(f, sessionFamily)
}

func mpiWinCreateErrhandlerFortran(f callback) (*errs.Handler, error) {
	return newFortranErrhandler(f, windowFamily)
}

func newFortranErrhandler(function callback, f family) (*errs.Handler, error) {
	handler, err := newErrhandler(function, f)
	if err == nil {
		handler.Fortran = true
	}
	return handler, err
}

// mpiAddressFortran returns the low half of the address. Old programs subtract two of these, which
// is right for variables that lie within 2 GiB of each other.
func mpiAddressFortran(location mem.Addr) int { return int(int32(location)) }

func mpiTypeExtentFortran(t *datatype.Type) int { return t.Extent() }
func mpiTypeLbFortran(t *datatype.Type) int     { return t.LB() }
func mpiTypeUbFortran(t *datatype.Type) int     { return t.LB() + t.Extent() }

func mpiTypeHvectorFortran(count, length, stride int, old *datatype.Type) (*datatype.Type, error) {
	return mpiTypeCreateHvector(false, count, length, stride, old)
}

func mpiTypeHindexedFortran(lengths, displacements integers, old *datatype.Type) (*datatype.Type, error) {
	return mpiTypeCreateHindexed(false, lengths, displacements, old)
}

func mpiTypeStructFortran(lengths, displacements integers, types handleArray) (*datatype.Type, error) {
	return mpiTypeCreateStruct(false, lengths, displacements, types)
}
