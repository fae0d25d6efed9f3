package errs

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

// A Scope is embedded in each object on which errors are raised: a communicator, window, file or
// session. Assigning one to another inherits its handler.
type Scope struct {
	Handler *Handler // nil means AreFatal
}

// ErrorScope lets the C boundary find the handler of any such object.
func (s *Scope) ErrorScope() *Scope { return s }
