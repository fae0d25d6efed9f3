package binding

import (
	"errors"
	"fmt"

	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/door"
)

// The library's error codes are the classes themselves, so a program may compare them directly.

// A programError is a code that the program gave: a callback's result, or MPI_Comm_call_errhandler's.
type programError int

func (e programError) Error() string {
	if text, _ := codeText(int(e)); text != "" {
		return fmt.Sprintf("the program gave error code %d (%s)", int(e), text)
	}
	return fmt.Sprintf("the program gave error code %d", int(e))
}

var (
	// latest holds what MPI_Error_string says of each class that has had an error.
	latest door.Map[uint64, string]

	classCodes [errs.NumClasses]int
	classTexts [errs.NumClasses]string
)

func init() {
	preparations = append(preparations, func() {
		named := abi.ErrorClasses()
		for class := range errs.NumClasses {
			classCodes[class], classTexts[class] = abi.ErrOther, class.String()+": "+class.Text()
			for _, constant := range named {
				if constant.Name == class.String() {
					classCodes[class] = constant.Value
				}
			}
		}
		if classCodes[errs.Errhandler] == abi.ErrOther { // the ABI predates the class
			classCodes[errs.Errhandler] = abi.ErrArg
		}
	})
}

// codeOf returns the code that the program sees for an error. It works behind either door.
func codeOf(err error) (code int) {
	if err != nil {
		door.Ordinary(func() {
			if given, ok := errors.AsType[programError](err); ok {
				code = int(given)
			} else {
				code = classCodes[errs.ClassOf(err)]
			}
		})
	}
	return code
}

// errorOf is the inverse of codeOf.
func errorOf(code int) (err error) {
	if code != abi.Success {
		door.Ordinary(func() { err = programError(code) })
	}
	return err
}

func predefinedClass(code int) (errs.Class, bool) {
	for class, known := range classCodes {
		if known == code {
			return errs.Class(class), true
		}
	}
	return errs.Unknown, code == abi.ErrLastcode
}

func remember(code int, function string, err error) {
	if _, given := errors.AsType[programError](err); !given {
		description, _ := codeText(code)
		latest.Set(uint64(code), description+" (most recently in "+function+": "+err.Error()+")")
	}
}

func codeName(code int) string {
	if class, ok := predefinedClass(code); ok {
		return class.String()
	}
	return "the program's error"
}

func codeText(code int) (string, error) {
	if added := addedAs(code); added != nil {
		return added.text, nil
	}
	if class, ok := predefinedClass(code); ok {
		return classTexts[class], nil
	}
	return "", notACode(code)
}

func notACode(code int) error { return errs.New(errs.Arg, "%d is not an error code", code) }

func mpiErrorClass(code int) (int, error) { return classOf(knownCode(code)) }

// knownCode returns a code that the program asks about, or what stands for it if it is none.
func knownCode(code int) int {
	if _, ok := predefinedClass(code); !ok && addedAs(code) == nil && tolerance.UnknownCode.Tolerated() {
		return abi.ErrUnknown
	}
	return code
}

func classOf(code int) (int, error) {
	if added := addedAs(code); added != nil {
		return added.class, nil
	}
	if _, ok := predefinedClass(code); ok {
		return code, nil
	}
	return abi.ErrUnknown, notACode(code)
}

func mpiErrorString(code int, into text) (int, error) {
	code = knownCode(code)
	description, err := codeText(code)
	if fuller, found := latest.Get(uint64(code)); found {
		description = fuller
	}
	return into.set(description, abi.MaxErrorString), err
}
