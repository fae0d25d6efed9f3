package api

import (
	"errors"
	"fmt"
	"slices"

	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/door"
)

// Codes numbers the errors of a process. The library's codes are the classes themselves, so that a
// program may compare them directly. Those that the program adds are numbered from above MPI_ERR_LASTCODE.
type Codes struct {
	predefined  [errs.NumClasses]int
	texts       [errs.NumClasses]string // ready beforehand, because a forked child cannot allocate
	longestText int

	latest door.Map[uint64, string] // what MPI_Error_string says of each class that has had an error
	added  door.Map[uint64, *addedCode]
	// classes is MPI_ERR_LASTCODE and then the added classes, in order. Only the last is sure not to have been removed.
	classes []int
	next    int
}

// An addedCode is an error class or code of the program's own.
type addedCode struct {
	class   int // its own number, if it is a class
	codes   int // of a class
	text    string
	hasText bool
}

// A programError is a code that the program gave: a callback's result, or MPI_Comm_call_errhandler's.
type programError struct {
	code  int
	codes *Codes
}

func (e programError) Error() string {
	if text, _ := e.codes.text(e.code); text != "" {
		return fmt.Sprintf("the program gave error code %d (%s)", e.code, text)
	}
	return fmt.Sprintf("the program gave error code %d", e.code)
}

// Define sets an ABI's number for each class, its MPI_ERR_LASTCODE, and its limit on an error's string.
func (c *Codes) Define(number func(errs.Class) int, lastCode, longestText int) {
	for class := range errs.NumClasses {
		c.predefined[class], c.texts[class] = number(class), class.String()+": "+class.Text()
	}
	c.classes, c.next, c.longestText = []int{lastCode}, lastCode+1, longestText
}

// Of returns the code that the program sees for an error. It works behind either door.
func (c *Codes) Of(err error) (code int) {
	if err != nil {
		door.Ordinary(func() {
			if given, ok := errors.AsType[programError](err); ok {
				code = given.code
			} else {
				code = c.predefined[errs.ClassOf(err)]
			}
		})
	}
	return code
}

// Err is the inverse of Of.
func (c *Codes) Err(code int) (err error) {
	if code != 0 {
		door.Ordinary(func() { err = programError{code, c} })
	}
	return err
}

// Remember keeps the details of a function's error, for ErrorText.
func (c *Codes) Remember(function string, err error) {
	if _, given := errors.AsType[programError](err); !given {
		text, _ := c.text(c.Of(err))
		c.latest.Set(uint64(c.Of(err)), text+" (most recently in "+function+": "+err.Error()+")")
	}
}

// Fatal returns the exit status and the message with which a function's error ends the job. As with
// other libraries the status is the error's class, if a shell can tell that from a signal.
func (c *Codes) Fatal(function string, err error) (status int, message string) {
	code, name := c.Of(err), "the program's error"
	if class, ok := c.predefinedClass(code); ok {
		name = class.String()
	}
	if status, _ = c.classOf(code); status <= 0 || status >= 126 {
		status = 1
	}
	return status, fmt.Sprintf("%s: %s: %v", function, name, err)
}

func (c *Codes) predefinedClass(code int) (errs.Class, bool) {
	if class := slices.Index(c.predefined[:], code); class >= 0 {
		return errs.Class(class), true
	}
	return errs.Unknown, code == c.classes[0]
}

// addedAs returns nil for a code that the program has not added.
func (c *Codes) addedAs(code int) *addedCode {
	added, _ := c.added.Get(uint64(code))
	return added
}

func (c *Codes) classOf(code int) (int, error) {
	if added := c.addedAs(code); added != nil {
		return added.class, nil
	}
	if _, ok := c.predefinedClass(code); ok {
		return code, nil
	}
	return c.predefined[errs.Unknown], notACode(code)
}

func (c *Codes) text(code int) (string, error) {
	if added := c.addedAs(code); added != nil {
		return added.text, nil
	}
	if class, ok := c.predefinedClass(code); ok {
		return c.texts[class], nil
	}
	return "", notACode(code)
}

func notACode(code int) error { return errs.New(errs.Arg, "%d is not an error code", code) }

// known returns a code that the program asks about, or what stands for it if it is none.
func (c *Codes) known(code int) int {
	if _, ok := c.predefinedClass(code); !ok && c.addedAs(code) == nil && tolerance.UnknownCode.Tolerated() {
		return c.predefined[errs.Unknown]
	}
	return code
}

func (c *Codes) ErrorClass(code int) (int, error) { return c.classOf(c.known(code)) }

// ErrorText returns the text of MPI_Error_string.
func (c *Codes) ErrorText(code int) (string, error) {
	code = c.known(code)
	if fuller, found := c.latest.Get(uint64(code)); found {
		return fuller, nil
	}
	return c.text(code)
}

// LastUsed is the attribute MPI_LASTUSEDCODE.
func (c *Codes) LastUsed() int { return c.classes[len(c.classes)-1] }

func (c *Codes) add(class int) int {
	c.added.Set(uint64(c.next), &addedCode{class: class})
	c.next++
	return c.next - 1
}

func (c *Codes) AddErrorClass() int {
	c.classes = append(c.classes, c.add(c.next))
	return c.LastUsed()
}

func (c *Codes) AddErrorCode(class int) (int, error) {
	if known, err := c.classOf(class); err != nil || known != class || class == 0 {
		return 0, errs.New(errs.Arg, "%d is not an error class", class)
	}
	if added := c.addedAs(class); added != nil {
		added.codes++
	}
	return c.add(class), nil
}

func notAdded(code int) error {
	return errs.New(errs.Arg, "%d is not an error class or code that the program added", code)
}

func (c *Codes) AddErrorString(code int, text string) error {
	added := c.addedAs(code)
	switch {
	case added == nil:
		return notAdded(code)
	case len(text) > c.longestText:
		return errs.New(errs.Arg, "the string has %d characters; the most is %d", len(text), c.longestText)
	}
	added.text, added.hasText = text, true
	return nil
}

func (c *Codes) RemoveErrorString(code int) error {
	added := c.addedAs(code)
	switch {
	case added == nil:
		return notAdded(code)
	case !added.hasText:
		return errs.New(errs.Arg, "error code %d has no string", code)
	}
	added.text, added.hasText = "", false
	return nil
}

func (c *Codes) RemoveErrorCode(code int) error  { return c.remove(code, false) }
func (c *Codes) RemoveErrorClass(code int) error { return c.remove(code, true) }

func (c *Codes) remove(code int, isClass bool) error {
	added := c.addedAs(code)
	switch {
	case added == nil:
		return notAdded(code)
	case !isClass && added.class == code:
		return errs.New(errs.Arg, "%d is an error class; call MPI_Remove_error_class", code)
	case isClass && added.class != code:
		return errs.New(errs.Arg, "%d is an error code; call MPI_Remove_error_code", code)
	case added.codes > 0:
		return errs.New(errs.Arg, "error class %d still has %d codes; remove those first", code, added.codes)
	case added.hasText:
		return errs.New(errs.Arg, "error code %d still has a string; call MPI_Remove_error_string first", code)
	}
	c.added.Delete(uint64(code))
	if class := c.addedAs(added.class); class != nil {
		class.codes--
	}
	for len(c.classes) > 1 && c.addedAs(c.LastUsed()) == nil {
		c.classes = c.classes[:len(c.classes)-1]
	}
	return nil
}
