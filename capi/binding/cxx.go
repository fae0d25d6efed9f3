package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/op"
)

// throwing is MPI::ERRORS_THROW_EXCEPTIONS. Open MPI's bindings give it a function that throws.
// Without one it returns the error's code, and MPICH's bindings then throw.
var throwing = new(errs.Handler)

func init() {
	preparations = append(preparations, func() {
		for _, constant := range abi.ErrorHandlers() {
			if constant.Name == "MPIX_ERRORS_THROW_EXCEPTIONS" {
				errhandlers.define(constant.Value, throwing)
			}
		}
	})
}

func mpixErrhandlerSetThrower(thrower callback) { throwing.Function = uintptr(thrower) }

func mpixOpSetFunction(o *op.Op, function callback) error {
	if o.Predefined() {
		return errs.New(errs.Op, "%s is predefined", o.Name())
	}
	replacement, err := mpiOpCreate(false, function, o.Commutative())
	if err == nil {
		*o = *replacement
	}
	return err
}
