package binding

import (
	"testing"

	"gompi/core/datatype"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

func TestTypesWithNewArgumentsAllocateNothing(t *testing.T) {
	const most = 500
	array := func(value func(i int) int) mem.Addr {
		addr := memtest.Alloc(t, 4*most)
		for i := range most {
			mem.Slice[int32](addr, most)[i] = int32(value(i))
		}
		return addr
	}
	lengths, places := array(func(i int) int { return 1 + i*i%3 }), array(func(i int) int { return 9 + 7*i + i*i%4 })
	var made []*datatype.Type
	keep := func(t2 *datatype.Type, err error) *datatype.Type {
		if err != nil {
			t.Fatal(err)
		}
		made = append(made, t2)
		return t2
	}
	makeAndFree := func() {
		for n := 3; n <= most; n += 7 {
			first := func(at mem.Addr, n int) integers { return integers{at, n, narrow} }
			column := keep(mpiTypeVector(false, n, 2, n+3, datatype.Double))
			list := keep(mpiTypeIndexed(false, first(lengths, n), first(places, n), column))
			keep(process.TypeDup(keep(mpiTypeCreateResized(false, list, 0, n))))
			keep(mpiTypeCreateIndexedBlock(false, 1, first(places, n), datatype.Int))
			keep(mpiTypeCreateSubarray(false, first(places, 3), first(lengths, 3), first(lengths, 3), datatype.OrderC, column))
			keep(largeCounts(false).made(datatype.Struct([]int{1, n}, []int{0, 8}, []*datatype.Type{datatype.Int, column})))
			for _, each := range made {
				if err := mpiTypeFree(each); err != nil {
					t.Fatal(err)
				}
			}
			made = made[:0]
		}
	}
	for range 20 { // until each type's memory has met the largest of its successors
		makeAndFree()
	}
	if allocations := testing.AllocsPerRun(1, makeAndFree); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
