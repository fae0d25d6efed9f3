package mpi

import (
	"fmt"
	"reflect"
	"runtime/debug"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/internal/mem"
)

// An Op says how a reduction combines elements: by a [Builtin], or by any associative function. The
// function need not be commutative, as a comes from lower ranks than b. It may run on any goroutine
// that is in a call of this package.
type Op[T any] interface {
	Builtin | func(a, b T) T
}

// A Builtin is an operation on numbers or booleans, which runs on vector instructions. It also applies,
// element by element, to an array or a struct whose numbers all have one type.
type Builtin int

// The built-in operations.
const (
	Sum Builtin = iota + 1
	Prod
	Min
	Max
	And     // bitwise on integers, and logical on booleans
	Or      // likewise
	Xor     // likewise
	Replace // only for windows
)

var builtins = [...]struct {
	name                  string
	onNumbers, onBooleans *op.Op
}{
	Sum: {"Sum", op.Sum, op.Sum}, Prod: {"Prod", op.Prod, op.Prod}, Min: {"Min", op.Min, op.Min}, Max: {"Max", op.Max, op.Max},
	And: {"And", op.Band, op.Land}, Or: {"Or", op.Bor, op.Lor}, Xor: {"Xor", op.Bxor, op.Lxor},
	Replace: {"Replace", op.Replace, op.Replace},
}

// boolean is the datatype of bool.
var boolean = scalars[reflect.Bool]

// undefinedOn says in Go's words that an operation does not suit a datatype.
func undefinedOn(o *op.Op, t *datatype.Type) string {
	for _, b := range builtins {
		if b.onNumbers == o || b.onBooleans == o {
			return "mpi." + b.name + " cannot combine elements of " + t.Label()
		}
	}
	return ""
}

// A reducer is an Op for the code that is not generic.
type reducer interface {
	// fold sets inout[i] = f(in[i], inout[i]) for n elements.
	fold(in, inout mem.Addr, n int)
}

type function[T any] func(a, b T) T

func (f function[T]) fold(in, inout mem.Addr, n int) {
	left, right := mem.Slice[T](in, n), mem.Slice[T](inout, n)
	for i := range left {
		right[i] = f(left[i], right[i])
	}
}

// by gives an operation that has its buffers the way to combine them.
func by[T any, O Op[T]](o *operation, how O) *operation {
	if f, ok := any(how).(func(a, b T) T); !ok {
		return o.byBuiltin(any(how).(Builtin))
	} else if f != nil {
		return o.byFunction(function[T](f))
	}
	return o.fail(errs.New(errs.Op, "the function is nil"))
}

func (o *operation) byBuiltin(b Builtin) *operation {
	switch {
	case b < Sum || b > Replace:
		o.fail(errs.New(errs.Op, "there is no built-in operation %d", int(b)))
	case o.send.Type.Basic() == boolean:
		o.op = builtins[b].onBooleans
	default:
		o.op = builtins[b].onNumbers
	}
	return o
}

// scratch holds staged values, and the partial results of functions.
var scratch mem.Arena

func (o *operation) byFunction(f reducer) *operation {
	if o.user == nil {
		o.user = op.New(op.User{Function: o.fold, Scratch: &scratch})
	}
	o.op, o.reduce = o.user, f
	return o
}

// fold calls the program's function with the lock released. A panic there ends the job, since it would
// otherwise unwind through the engine, and on whichever goroutine happened to be making progress.
func (o *operation) fold(in, inout mem.Addr, n int, _ *datatype.Type) {
	var fault string
	f := o.reduce
	engine.outside(func() {
		defer func() {
			if p := recover(); p != nil {
				fault = fmt.Sprintf("the function of a reduction panicked: %v\n\n%s", p, debug.Stack())
			}
		}()
		f.fold(in, inout, n)
	})
	if fault != "" {
		engine.Abort(2, fault)
	}
}
