package op

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func noise(t *testing.T, random *rand.Rand, size int) mem.Addr {
	addr := memtest.Alloc(t, size)
	for i := range size {
		mem.Bytes(addr, size)[i] = byte(random.Uint32())
	}
	return addr
}

func TestEveryAcceptedTypeHasAKernel(t *testing.T) {
	accepted := 0
	for _, o := range builtIn[:replace] {
		for _, basic := range datatype.Named() {
			_, err := o.Bind(basic)
			switch {
			case basic.Size() == 0:
			case err != nil && errs.ClassOf(err) != errs.Op:
				t.Errorf("%s on %s: %v", o.name, basic.Name(), err)
			case err == nil && kernelFor(o.code, basic) == nil:
				t.Errorf("%s on %s has no kernel", o.name, basic.Name())
			case err == nil:
				accepted++
			}
		}
	}
	// 26 C integers, characters, addresses and tolerated integers, 3 other integers, 10 floats, 12 complex, 8 logical, byte, 9 pairs.
	if want := 26*10 + 3*7 + 10*4 + 12*2 + 8*3 + 3 + 9*2; accepted != want {
		t.Errorf("%d combinations are accepted, want %d", accepted, want)
	}
}

func TestRefusals(t *testing.T) {
	mixed := must(datatype.Struct([]int{1, 1}, []int{0, 4}, []*datatype.Type{datatype.Int, datatype.Float}))
	_, ofMixed := Sum.Bind(mixed)
	_, ofReplace := Replace.Bind(datatype.Int)
	_, ofUser := New(User{}).BindAccumulate(datatype.Int)
	for i, err := range []error{ofMixed, ofReplace, ofUser} {
		if errs.ClassOf(err) != errs.Op {
			t.Errorf("case %d gives %v", i, err)
		}
	}
}

// Data with gaps must give what its elements give one by one, and keep its gaps.
func TestGapsAndAccumulation(t *testing.T) {
	const size, count = 4096, 2
	random := rand.New(rand.NewPCG(3, 4))
	places := []int{9, 10, 5, 6, 1, 2, 19, 20, 15, 16, 11, 12} // in elements
	for _, basic := range datatype.Named() {
		spread := must(datatype.IndexedBlock(2, []int{9, 5, 1}, basic))
		for _, o := range builtIn {
			r, err := o.BindAccumulate(spread)
			if err != nil || basic.Size() == 0 {
				continue
			}
			left, right, packed := noise(t, random, size), noise(t, random, size), memtest.Alloc(t, size)
			want, target := memtest.Clone(t, mem.Bytes(left, size)), memtest.Clone(t, mem.Bytes(left, size))
			for _, place := range places {
				at := mem.Addr(place * basic.Extent())
				must(0, must(o.BindAccumulate(basic)).Combine(want+at, want+at, right+at, 1))
			}

			var c datatype.Cursor
			c.Reset(datatype.Buffer{Addr: target, Count: count, Type: spread})
			datatype.Buffer{Addr: right, Count: count, Type: spread}.Pack(packed, c.Remaining())
			r.Accumulate(&c, packed, 3*r.Width)
			r.Accumulate(&c, packed.Add(3*r.Width), c.Remaining())
			must(0, r.Combine(left, left, right, count))
			if !bytes.Equal(mem.Bytes(left, size), mem.Bytes(want, size)) {
				t.Errorf("Combine with %s on %s is wrong", o.name, basic.Name())
			}
			if !bytes.Equal(mem.Bytes(target, size), mem.Bytes(want, size)) || c.Remaining() != 0 {
				t.Errorf("Accumulate with %s on %s is wrong", o.name, basic.Name())
			}
		}
	}
}

func TestAccumulationIntoShortAndLongRuns(t *testing.T) {
	const room = 1 << 14
	for seed := range uint64(50) {
		random, want := rand.New(rand.NewPCG(seed, 5)), make([]int32, room)
		var lengths, places []int
		var terms []int32
		for at := 0; at < room-200; at += random.IntN(3) {
			length := 1 + random.IntN(choose(random.IntN(100) == 0, 150, 4))
			lengths, places = append(lengths, length), append(places, at)
			for end := at + length; at < end; at++ {
				terms = append(terms, random.Int32N(1000))
				want[at] = 2 * terms[len(terms)-1]
			}
		}
		spread := must(datatype.Indexed(lengths, places, datatype.Int))
		r, target, packed := must(Sum.BindAccumulate(spread)), memtest.Clone(t, make([]int32, room)), memtest.Clone(t, terms)
		for range 2 {
			var c datatype.Cursor
			for c.Reset(datatype.Buffer{Addr: target, Count: 1, Type: spread}); c.Remaining() > 0; {
				r.Accumulate(&c, packed.Add(c.Offset()), min(4*random.IntN(3000), c.Remaining()))
			}
		}
		if !slices.Equal(mem.Slice[int32](target, room), want) {
			t.Fatalf("seed %d gives wrong sums", seed)
		}
	}
}

func TestLogicalsKeepTheCompilersTrue(t *testing.T) {
	left, right := memtest.Clone(t, []int32{0, 0, -1, -1}), memtest.Clone(t, []int32{0, -1, 0, -1})
	dst := memtest.Alloc(t, 16)
	for o, want := range map[*Op][]int32{Land: {0, 0, 0, -1}, Lor: {0, -1, -1, -1}, Lxor: {0, -1, -1, 0}} {
		must(0, must(o.Bind(datatype.Logical)).Combine(dst, left, right, 4))
		if got := mem.Slice[int32](dst, 4); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", o.name, got, want)
		}
	}
}

func TestUserFunctionWithAnyAliasing(t *testing.T) {
	const far = -1 << 40 // where an item's data lies
	item := must(datatype.Resized(must(datatype.HindexedBlock(1, []int{far}, datatype.Int64)), 0, 16))
	var counts []int
	subtract := New(User{MaxCount: 2, Scratch: new(mem.Arena), Function: func(in, inout mem.Addr, n int, _ *datatype.Type) {
		counts = append(counts, n)
		for i := range n {
			result := element[int64](inout.Add(far), 2*i)
			*result = *element[int64](in.Add(far), 2*i) - *result
		}
	}})
	for dst := range 3 {
		arrays := [][]int64{{10, -1, 20, -1, 30}, {1, -1, 2, -1, 3}, {0, -1, 0, -1, 0}}
		var at [3]mem.Addr
		for i := range at {
			at[i] = memtest.Clone(t, arrays[i])
		}
		counts, arrays[dst] = nil, []int64{9, -1, 18, -1, 27}
		must(0, must(subtract.Bind(item)).Combine(at[dst].Add(-far), at[0].Add(-far), at[1].Add(-far), 3))
		for i := range at {
			if got := mem.Slice[int64](at[i], 5); !slices.Equal(got, arrays[i]) || !slices.Equal(counts, []int{2, 1}) {
				t.Errorf("into array %d: array %d is %v after calls for %v, want %v", dst, i, got, counts, arrays[i])
			}
		}
	}
}

func TestBuiltInReductionsAllocateNothing(t *testing.T) {
	data, column := memtest.Alloc(t, 1<<16), must(datatype.Vector(20, 3, 5, datatype.Real16))
	if n := testing.AllocsPerRun(10, func() {
		must(0, must(Sum.Bind(datatype.Double)).Combine(data, data, data, 1000))
		must(0, must(Max.Bind(column)).Combine(data, data, data, 2))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkSum(b *testing.B) {
	for _, count := range []int{1, 16, 1024, 1 << 16} {
		b.Run(fmt.Sprint(count, "-doubles"), func(b *testing.B) {
			in, inout := memtest.Alloc(b, 8*count), memtest.Alloc(b, 8*count)
			b.SetBytes(int64(8 * count))
			for b.Loop() {
				r, _ := Sum.Bind(datatype.Double)
				_ = r.Combine(inout, in, inout, count)
			}
		})
	}
}
