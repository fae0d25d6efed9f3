package op

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// An Op is a reduction operation. It is immutable.
type Op struct {
	code   code
	groups groupSet // on which a built-in operation is defined
	name   string
	user   User
}

// A code numbers the built-in operations.
type code uint8

const (
	sum code = iota
	prod
	minimum
	maximum
	land
	lor
	lxor
	band
	bor
	bxor
	minLoc
	maxLoc
	replace
	noOp
	userDefined
)

type groupSet uint16

const (
	cIntegers groupSet = 1 << datatype.GroupCInteger
	integers           = cIntegers | 1<<datatype.GroupFortranInteger | 1<<datatype.GroupMultiLanguage
	ordered            = integers | 1<<datatype.GroupFloat
	numbers            = ordered | 1<<datatype.GroupComplex
	truths             = cIntegers | 1<<datatype.GroupMultiLanguage | 1<<datatype.GroupBool | 1<<datatype.GroupLogical
	bitFields          = integers | 1<<datatype.GroupByte
	pairs     groupSet = 1 << datatype.GroupPair
	anything           = ^groupSet(0)
)

// The built-in operations.
var (
	Sum     = &Op{code: sum, groups: numbers, name: "MPI_SUM"}
	Prod    = &Op{code: prod, groups: numbers, name: "MPI_PROD"}
	Min     = &Op{code: minimum, groups: ordered, name: "MPI_MIN"}
	Max     = &Op{code: maximum, groups: ordered, name: "MPI_MAX"}
	Land    = &Op{code: land, groups: truths, name: "MPI_LAND"}
	Lor     = &Op{code: lor, groups: truths, name: "MPI_LOR"}
	Lxor    = &Op{code: lxor, groups: truths, name: "MPI_LXOR"}
	Band    = &Op{code: band, groups: bitFields, name: "MPI_BAND"}
	Bor     = &Op{code: bor, groups: bitFields, name: "MPI_BOR"}
	Bxor    = &Op{code: bxor, groups: bitFields, name: "MPI_BXOR"}
	MinLoc  = &Op{code: minLoc, groups: pairs, name: "MPI_MINLOC"}
	MaxLoc  = &Op{code: maxLoc, groups: pairs, name: "MPI_MAXLOC"}
	Replace = &Op{code: replace, groups: anything, name: "MPI_REPLACE"}
	NoOp    = &Op{code: noOp, groups: anything, name: "MPI_NO_OP"}
)

var builtIn = [...]*Op{Sum, Prod, Min, Max, Land, Lor, Lxor, Band, Bor, Bxor, MinLoc, MaxLoc, Replace, NoOp}

// Named returns the built-in operations. The caller must not change the slice.
func Named() []*Op { return builtIn[:] }

// ByName returns the operation of a constant such as "MPI_SUM", or nil.
func ByName(constant string) *Op {
	for _, o := range builtIn {
		if o.name == constant {
			return o
		}
	}
	return nil
}

// A User describes an operation that the program defines.
type User struct {
	// Function sets inout[i] = in[i] op inout[i] for count items of t. It runs behind either door.
	Function func(in, inout mem.Addr, count int, t *datatype.Type)

	Commutative bool
	Whole       bool       // the function must get whole vectors, never chunks
	MaxCount    int        // the most items that one call can be told of, or 0 for any number
	Scratch     *mem.Arena // for when the result replaces the left operand
}

// New returns an operation that the program defines.
func New(user User) *Op {
	return &Op{code: userDefined, name: "a user-defined operation", user: user}
}

// Name returns what to call the operation in a message.
func (o *Op) Name() string { return o.name }

// Number returns the place of a built-in operation in Named.
func (o *Op) Number() int { return int(o.code) }

// Predefined reports whether the operation is built in.
func (o *Op) Predefined() bool { return o.code != userDefined }

// Commutative reports whether the operands may change places.
func (o *Op) Commutative() bool { return o.code < replace || o.user.Commutative }
