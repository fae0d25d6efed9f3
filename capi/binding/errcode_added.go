package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/internal/door"
)

// An addedCode is an error class or code of the program's own. They are numbered from above
// MPI_ERR_LASTCODE.
type addedCode struct {
	class   int // its own number, if it is a class
	codes   int // of a class
	text    string
	hasText bool
}

var (
	addedCodes door.Map[uint64, *addedCode]
	// classes is in increasing order. Only the last, which is the attribute MPI_LASTUSEDCODE, is sure not to have been removed.
	classes  = []int{abi.ErrLastcode}
	nextCode = abi.ErrLastcode + 1
)

// addedAs returns nil for a code that the program has not added.
func addedAs(code int) *addedCode {
	added, _ := addedCodes.Get(uint64(code))
	return added
}

func lastUsedCode() int { return classes[len(classes)-1] }

func addCode(class int) int {
	addedCodes.Set(uint64(nextCode), &addedCode{class: class})
	nextCode++
	return nextCode - 1
}

func mpiAddErrorClass() int {
	classes = append(classes, addCode(nextCode))
	return lastUsedCode()
}

func mpiAddErrorCode(class int) (int, error) {
	if known, err := classOf(class); err != nil || known != class || class == abi.Success {
		return 0, errs.New(errs.Arg, "%d is not an error class", class)
	}
	if added := addedAs(class); added != nil {
		added.codes++
	}
	return addCode(class), nil
}

func findAdded(code int) (*addedCode, error) {
	if added := addedAs(code); added != nil {
		return added, nil
	}
	return nil, errs.New(errs.Arg, "%d is not an error class or code that the program added", code)
}

func mpiAddErrorString(code int, description string) error {
	added, err := findAdded(code)
	if err != nil {
		return err
	}
	if len(description) >= abi.MaxErrorString {
		return errs.New(errs.Arg, "the string has %d characters; the most is %d", len(description), abi.MaxErrorString-1)
	}
	added.text, added.hasText = description, true
	return nil
}

func mpiRemoveErrorString(code int) error {
	added, err := findAdded(code)
	if err != nil {
		return err
	}
	if !added.hasText {
		return errs.New(errs.Arg, "error code %d has no string", code)
	}
	added.text, added.hasText = "", false
	return nil
}

func mpiRemoveErrorCode(code int) error {
	if added := addedAs(code); added != nil && added.class == code {
		return errs.New(errs.Arg, "%d is an error class; call MPI_Remove_error_class", code)
	}
	return removeAdded(code)
}

func mpiRemoveErrorClass(class int) error {
	switch added := addedAs(class); {
	case added == nil:
	case added.class != class:
		return errs.New(errs.Arg, "%d is an error code; call MPI_Remove_error_code", class)
	case added.codes > 0:
		return errs.New(errs.Arg, "error class %d still has %d codes; remove those first", class, added.codes)
	}
	if err := removeAdded(class); err != nil {
		return err
	}
	for len(classes) > 1 && addedAs(lastUsedCode()) == nil {
		classes = classes[:len(classes)-1]
	}
	return nil
}

func removeAdded(code int) error {
	added, err := findAdded(code)
	if err != nil {
		return err
	}
	if added.hasText {
		return errs.New(errs.Arg, "error code %d still has a string; call MPI_Remove_error_string first", code)
	}
	addedCodes.Delete(uint64(code))
	if class := addedAs(added.class); class != nil {
		class.codes--
	}
	return nil
}
