package binding

import (
	"slices"

	"gompi/core/api"
	"gompi/core/coll"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/internal/mem"
)

const longestArray = 1 << 32

func tooLong(name string, n int) error {
	return errs.New(errs.Count, "%s would have %d entries; the limit is %d", name, n, longestArray)
}

// integers is an array of them in the program's memory, of either width.
type integers struct {
	addr  mem.Addr
	n     int
	width width
}

func intArray(at word, n length, w width) integers { return integers{mem.Addr(at), int(n), w} }

func (a integers) len() int         { return a.n }
func (a integers) at(i int) integer { return integer{a.addr.Add(i * a.width.bytes()), a.width} }

// values returns a copy, and so is not for hot functions.
func (a integers) values() []int {
	if a.width == wide {
		return slices.Clone(mem.Slice[int](a.addr, a.n))
	}
	return a.widen(make([]int, a.n))
}

// flags is values for an array of logical values.
func (a integers) flags() []bool {
	flags := make([]bool, a.n)
	for i := range flags {
		flags[i] = a.at(i).get() != 0
	}
	return flags
}

func (a integers) view() coll.Ints { return api.Array{Addr: a.addr, Wide: bool(a.width)}.View(a.n) }

// widen copies a narrow array to values, which is as long.
func (a integers) widen(values []int) []int {
	datatype.Widen(values, mem.Slice[int32](a.addr, a.n))
	return values
}

// fill stores as many of the values as there is room for.
func (a integers) fill(values []int) error {
	for i, value := range values[:min(len(values), a.n)] {
		if err := a.at(i).set(value); err != nil {
			return err
		}
	}
	return nil
}

func tripletArray(at word, n length) [][3]int32 { return mem.Slice[[3]int32](mem.Addr(at), int(n)) }

// An unsized is an array whose length only the binding knows. Nothing about it has been checked.
type unsized struct{ api.Array }

func unsizedArg(at word, w width, name argName) unsized {
	return unsized{api.Array{Addr: mem.Addr(at), Wide: bool(w), Name: string(name)}}
}

func (u unsized) integers(n int) (integers, error) {
	return integers{u.Addr, n, width(u.Wide)}, u.Check(n)
}
func (u unsized) handles(n int) (handleArray, error) { return handleArray{u.Addr, n}, u.Check(n) }
