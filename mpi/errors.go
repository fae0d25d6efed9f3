package mpi

import (
	"errors"
	"io/fs"

	"gompi/core/errs"
)

// The classes of errors, for [errors.Is]. The errors of files also match those of package [io/fs].
var (
	ErrArg      error = class(errs.Arg)      // an argument that has no class of its own is wrong
	ErrBuffer   error = class(errs.Buffer)   // two buffers overlap
	ErrComm     error = class(errs.Comm)     // the communicator is nil or has been freed
	ErrCount    error = class(errs.Count)    // a slice has the wrong length
	ErrOp       error = class(errs.Op)       // the operation is not defined on the element type
	ErrRank     error = class(errs.Rank)     // there is no such rank
	ErrRoot     error = class(errs.Root)     // there is no such root
	ErrTag      error = class(errs.Tag)      // the tag is negative or too large
	ErrType     error = class(errs.Type)     // the element type holds pointers, or is not that of the message
	ErrTruncate error = class(errs.Truncate) // the message is longer than the slice
	ErrRange    error = class(errs.RMARange) // the access reaches beyond the window
	ErrSync     error = class(errs.RMASync)  // the window is not locked or fenced as the call needs

	ErrRankFailed error = class(errs.ProcFailed) // the call needs a rank that has died
	ErrRevoked    error = class(errs.Revoked)    // some rank has called [Comm.Revoke]

	ErrCanceled = errors.New("the operation was canceled") // by [Request.Cancel]
	ErrDeadlock = errors.New("deadlock")                   // from [RunLocal]
	ErrEnded    = errors.New("the job has ended")          // for a call after the end of [Run] or [RunLocal]
)

// A class is one of the standard's error classes.
type class errs.Class

func (c class) Error() string { return errs.Class(c).Text() }

// alsoMatches lists the further errors that a class stands for.
var alsoMatches = map[errs.Class]error{
	errs.NoSuchFile: fs.ErrNotExist, errs.FileExists: fs.ErrExist,
	errs.Access: fs.ErrPermission, errs.ReadOnly: fs.ErrPermission, errs.File: fs.ErrClosed,
	errs.UnsupportedOperation: errors.ErrUnsupported,
	errs.Dims:                 ErrArg, errs.Amode: ErrArg, errs.Size: ErrArg, errs.Request: ErrArg, errs.Win: ErrArg,
	errs.Topology: ErrArg, errs.Disp: ErrRange, errs.NotSame: ErrCount, errs.ProcFailedPending: ErrRankFailed,
}

// A callError is the error of one call.
type callError struct {
	function string
	cause    error
}

func (e *callError) Error() string { return e.function + ": " + e.cause.Error() }
func (e *callError) Unwrap() error { return e.cause }

func (e *callError) Is(target error) bool {
	cause, ok := errors.AsType[*errs.Error](e.cause)
	return ok && (target == class(cause.Class) || target == alsoMatches[cause.Class])
}

// failure returns an error of the operation as the program sees it.
func (o *operation) failure(err error) error {
	if err == nil {
		return nil
	}
	return o.explain(err)
}

func (o *operation) explain(err error) error {
	if _, named := errors.AsType[*callError](err); named || o.fn == nil || errors.Is(err, o.contextErr()) {
		return err
	}
	if o.op != nil && o.op.Predefined() && errs.ClassOf(err) == errs.Op { // whose remedy would be C's
		err = errs.New(errs.Op, "%s; a reduction also takes any func(a, b T) T", undefinedOn(o.op, o.send.Type))
	}
	return &callError{o.fn.Name, err}
}
