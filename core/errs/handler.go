package errs

import "cmp"

// A Handler says what follows an error: one of the predefined ones, or a function of the program's.
type Handler struct {
	Function uintptr
	For      string // the kind of object that Function expects, such as "communicator"
	Fortran  bool   // Function expects a handle of Fortran's

	// Freed is for the C boundary, which notes in it the last handle that the program freed it by.
	Freed int64
}

// The predefined handlers. With one job to end, the first two do the same.
var (
	AreFatal = new(Handler)
	Abort    = new(Handler)
	Return   = new(Handler)
)

// Suits returns an error if the handler was made for another kind of object.
func (h *Handler) Suits(kind string) error {
	if h != nil && h.For != "" && h.For != kind {
		return New(Errhandler, "the error handler was made for a %s, not a %s", h.For, kind)
	}
	return nil
}

// A Scope is embedded in each object on which errors are raised: a communicator, window, file or
// session. Assigning one to another inherits its handler.
type Scope struct {
	Handler *Handler // nil means AreFatal
}

// Scoped is any object that embeds a Scope.
type Scoped interface{ ErrorScope() *Scope }

// HandlerOf returns the handler in force for an object.
func HandlerOf(object Scoped) *Handler { return cmp.Or(object.ErrorScope().Handler, AreFatal) }

// SetHandler gives a handler to an object of a kind.
func SetHandler(object Scoped, kind string, h *Handler) error {
	err := h.Suits(kind)
	if err == nil {
		object.ErrorScope().Handler = h
	}
	return err
}

// ErrorScope implements Scoped.
func (s *Scope) ErrorScope() *Scope { return s }
