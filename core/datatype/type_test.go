package datatype

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gompi/core/errs"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

func require(t *testing.T, checks ...error) {
	t.Helper()
	if err := errors.Join(checks...); err != nil {
		t.Fatal(err)
	}
}

func TestNegativeExtent(t *testing.T) {
	three := must(Contiguous(3, must(Resized(must(Contiguous(4, Byte)), 6, -9))))
	require(t, expect("bounds", [4]int{three.LB(), three.Extent(), three.TrueLB(), three.TrueExtent()}, [4]int{-12, 9, -18, 22}))
}

func TestMarkers(t *testing.T) {
	marked := must(Struct([]int{1, 1, 1}, []int{-3, 0, 6}, []*Type{LB, Int, UB}))
	two := must(Contiguous(2, marked))
	upper := must(Struct([]int{1, 1}, []int{2, 5}, []*Type{Int, UB}))
	require(t, expect("both", both(two.LB(), two.Extent()), both(-3, 18)), expect("basic", two.Basic(), Int),
		expect("upper alone", both(upper.LB(), upper.Extent()), both(2, 3)))
}

func TestBasic(t *testing.T) {
	empty := must(Contiguous(0, Char))
	require(t,
		expect("of pairs", must(Vector(2, 1, 3, ShortInt)).Basic(), ShortInt),
		expect("of a mixture", must(Struct([]int{1, 1, 1}, []int{0, 4, 8}, []*Type{Int, Float, Int})).Basic(), nil),
		expect("beside nothing", must(Struct([]int{1, 1, 0}, []int{0, 4, 8}, []*Type{empty, Int, Float})).Basic(), Int),
		expect("a duplicate is predefined", Dup(Int).Predefined(), false))
}

func TestOverflowIsRefused(t *testing.T) {
	huge := must(Contiguous(1<<59, Double))
	for name, construct := range map[string]func() (*Type, error){
		"size":         func() (*Type, error) { return Contiguous(2, huge) },
		"overlaid":     func() (*Type, error) { return Vector(4, 1, 0, huge) },
		"stride":       func() (*Type, error) { return Vector(2, 1, 1<<61, Double) },
		"span":         func() (*Type, error) { return Hindexed([]int{1, 1}, []int{math.MinInt, 8}, Int) },
		"displacement": func() (*Type, error) { return HindexedBlock(1, []int{math.MaxInt}, Int) },
		"upper bound":  func() (*Type, error) { return Resized(Int, 1, math.MaxInt) },
		"subarray":     func() (*Type, error) { return Subarray([]int{1 << 31, 1 << 31}, []int{1, 1}, []int{0, 0}, OrderC, Int) },
		"darray":       func() (*Type, error) { return Darray(1, 0, []Axis{{1 << 62, DistributeCyclic, 3, 1}}, OrderC, Int) },
	} {
		_, err := construct()
		require(t, expect(name, errs.ClassOf(err), errs.ValueTooLarge))
	}
	require(t, expect("the most huge items", huge.MaxCount(), 1),
		expect("the most sparse items", must(Resized(Int, 0, -1<<61)).MaxCount(), 4))
}

func TestRegularTypesStayCompact(t *testing.T) {
	const n = 1 << 19
	cube := must(Subarray([]int{n, n, n}, []int{n - 2, n - 2, n - 2}, []int{1, 1, 1}, OrderC, Double))
	var c Cursor
	c.Reset(Buffer{0, 1, cube})
	c.Seek(cube.Size() - 8)
	addr, size := c.Next(100)
	require(t, expect("the last cell", both(int(addr), size), both(8*(n-2)*(n*n+n+1), 8)))

	evenly := make([]int, 1000)
	for i := range evenly {
		evenly[i] = 5 + 3*i
	}
	c.Reset(Buffer{0, 1, must(IndexedBlock(2, evenly, Int))})
	require(t, expect("evenly spaced blocks", c.NextStrided(math.MaxInt), Blocks{20, 8, 1000, 12}))
}

func TestAListThatComesAgainIsNew(t *testing.T) {
	places := make([]int, 150)
	for i := range 2 * len(places) {
		recycleAll()
		places[i/2] = 1 + i/2 // changes every other time
		list := must(IndexedBlock(1, places, Int))
		require(t, expect("extent", list.TrueLB()+list.TrueExtent(), 4*(2+i/2)),
			expect("committed", list.Committed(), false), expect("name", list.Name(), ""))
		list.Commit()
		list.SetName("list")
	}
}

func TestDeepNesting(t *testing.T) {
	const depth = 3000
	nest := must(Vector(9, 1, 2, Char))
	for i := range depth {
		nest = must(Struct([]int{1, 1}, []int{0, 20 + 4*i}, []*Type{nest, Short}))
	}
	var c Cursor
	c.Reset(Buffer{0, 1, nest})
	for i := range 9 + depth {
		want := both(2*i, 1)
		if i >= 9 {
			want = both(20+4*(i-9), 2)
		}
		addr, n := c.Next(100)
		require(t, expect("run", both(int(addr), n), want))
	}
	elements, _ := nest.Elements(nest.Size() + 3)
	wide := must(nest.Represent(func(scalar *Type) (int, error) { return 2 * scalar.Size(), nil }))
	require(t, expect("elements", elements, 9+depth+3), expect("represented size", wide.Size(), 2*nest.Size()))
}

func TestGridsOfEveryBlockSize(t *testing.T) {
	const room = 1 << 16
	g, src, dst := generator{rand.New(rand.NewPCG(1, 1))}, memtest.Alloc(t, room), memtest.Alloc(t, room)
	for i := range room {
		mem.Bytes(src, room)[i] = byte(g.between(1, 255))
	}
	for i := range 2400 {
		size, count, rows := 1+i/8, g.between(1, 13), g.between(1, 3)
		draw := func(base mem.Addr) side {
			stride := (size + g.IntN(2)*g.IntN(400)) * (1 - 2*g.IntN(2))
			return side{base.Add(room/2 + g.IntN(64)), stride, count*stride + stride*g.IntN(2)}
		}
		c, want := grid{draw(dst), draw(src), size, count, rows}, make([]byte, room)
		for k := range rows * count {
			at := func(s side) mem.Addr { return s.addr.Add(k/count*s.rowStride + k%count*s.stride) }
			copy(want[at(c.dst)-dst:], mem.Bytes(at(c.src), size))
		}
		clear(mem.Bytes(dst, room))
		[]func(){c.copy, c.copyPortably}[i%2]()
		if !bytes.Equal(mem.Bytes(dst, room), want) {
			t.Fatalf("%+v was copied wrongly", c)
		}
	}
}

func TestGathersOfEveryRunSize(t *testing.T) {
	const room = 1 << 13
	g, packed := generator{rand.New(rand.NewPCG(1, 2))}, memtest.Alloc(t, 2*room)
	origin, all := packed.Add(room), mem.Bytes(packed, 2*room)
	for i := range 1600 {
		for k := range all {
			all[k] = byte(k + k>>8 + i)
		}
		c := gather{packed.Add(g.IntN(64)), origin, nil, g.between(1, 3), []int{0}, i % 2, i/2%2 == 0}
		want := bytes.Clone(all)
		for at, runs := g.IntN(64), g.between(1, 9); runs > 0; runs-- {
			size, start := 1+i/4, c.starts[len(c.starts)-1]
			if c.step == 1 {
				size = g.between(1, size)
			}
			dst, src := c.direction.order(c.packed.Add(start), origin.Add(at*c.scale))
			copy(want[dst-packed:], mem.Bytes(src, size))
			c.offsets, c.starts, at = append(c.offsets, at), append(c.starts, start+size), at+size/c.scale+g.between(1, 9)
		}
		if []func(){c.copy, c.copy, c.copyPortably}[i%3](); !bytes.Equal(all, want) {
			t.Fatalf("%+v was copied wrongly", c)
		}
	}
}

func TestRepresentScalesOnlyPortableDisplacements(t *testing.T) {
	external := func(scalar *Type) (int, error) { return scalar.ExternalSize(), nil }
	extent := func(t *Type) int { return must(t.Represent(external)).Extent() }
	require(t,
		expect("vector", extent(must(Vector(3, 1, 2, Long))), 20),
		expect("hvector", extent(must(Hvector(3, 1, 17, Long))), 38),
		expect("subarray", extent(must(Subarray([]int{4, 5}, []int{1, 2}, []int{1, 1}, OrderC, Long))), 80),
		expect("pair", extent(ShortInt), 6),
		expect("kind", extent(must(SelectKind(ClassReal, 10, Unspecified))), 8))
}

func TestHashTellsNamesFromStorage(t *testing.T) {
	c, _ := Int.Hash(1 << 50)
	pairs, _ := TwoInt.Hash(1 << 50)
	fortran, _ := Integer.Hash(1 << 50)
	packed, _ := Packed.Hash(1)
	require(t, expect("pairs", pairs, c), expect("storage", fortran.Storage, c.Storage),
		expect("the same name", fortran.Exact == c.Exact, false), expect("packed", packed.Packed && !c.Packed, true))
}

func TestCursorIsSmallAndAllocatesNothing(t *testing.T) {
	column := Buffer{memtest.Alloc(t, 1<<16), 2, must(Vector(100, 1, 3, ShortInt))}
	other, packed := column, memtest.Alloc(t, 1<<16)
	other.Addr = memtest.Alloc(t, 1<<16)
	allocations := testing.AllocsPerRun(10, func() {
		var c Cursor
		c.Reset(column)
		c.Seek(5)
		c.Pack(packed, 100)
		c.Unpack(packed, 100)
		Copy(other, column, column.Size())
		column.Type.Hash(604)
	})
	require(t, expect("allocations", allocations, 0), expect("size", mem.SizeOf[Cursor](), 80))
}

func BenchmarkConstruct(b *testing.B) {
	const n = 500
	lengths, places, bytes, types := make([]int, n), make([]int, n), make([]int, n), make([]*Type, n)
	for i := range n {
		lengths[i], places[i], bytes[i], types[i] = 1+i*i%3, 7*i+i*i%4, 8*(7*i+i*i%4), []*Type{Int, Double}[i%2]
	}
	sizes, part, starts := []int{12, 12, 12}, []int{10, 10, 1}, []int{1, 1, 1}
	for name, construct := range map[string]func() (*Type, error){
		"vector":        func() (*Type, error) { return Vector(100, 2, 102, Double) },
		"subarray":      func() (*Type, error) { return Subarray(sizes, part, starts, OrderC, Double) },
		"record":        func() (*Type, error) { return Struct(lengths[:3], bytes[:3], types[:3]) },
		"indexed-block": func() (*Type, error) { return IndexedBlock(1, places, Double) },
		"indexed":       func() (*Type, error) { return Indexed(lengths, places, Double) },
		"struct":        func() (*Type, error) { return Struct(lengths, bytes, types) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(construct())
				recycleAll()
			}
		})
	}
}

func BenchmarkPack(b *testing.B) {
	record := must(Struct([]int{1, 3, 1}, []int{0, 8, 40}, []*Type{Int, Double, Char}))
	for _, c := range []struct {
		name  string
		count int
		*Type
	}{
		{"column", 1, must(Vector(512, 1, 514, Double))},
		{"alternate", 1, must(Vector(4096, 1, 2, Int))},
		{"tile", 1, must(Vector(512, 256, 512, Int))},
		{"records", 1000, record},
	} {
		b.Run(c.name, func(b *testing.B) {
			_, length := c.Span(c.count)
			buffer := Buffer{memtest.Alloc(b, length).Add(-c.TrueLB()), c.count, c.Type}
			packed := memtest.Alloc(b, buffer.Size())
			buffer.Unpack(packed, buffer.Size())
			b.SetBytes(int64(buffer.Size()))
			for b.Loop() {
				buffer.Pack(packed, buffer.Size())
			}
		})
	}
}
