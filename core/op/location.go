package op

import "gompi/internal/mem"

// The kernels of MPI_MINLOC and MPI_MAXLOC. They copy the winning pair field by field, because its
// padding is not theirs to write. Of equal or unordered values, that with the lower index wins.

type located[V, I number] struct {
	value V
	index I
}

func foldMinLoc[V, I number](dst, left, right mem.Addr, n int) {
	lefts, rights, results := mem.Slice[located[V, I]](left, n), mem.Slice[located[V, I]](right, n), mem.Slice[located[V, I]](dst, n)
	for i := range results {
		a, b := &lefts[i], &rights[i]
		if leftWins := a.value < b.value; b.value < a.value || !leftWins && b.index < a.index {
			a = b
		}
		results[i].value, results[i].index = a.value, a.index
	}
}

func foldMaxLoc[V, I number](dst, left, right mem.Addr, n int) {
	lefts, rights, results := mem.Slice[located[V, I]](left, n), mem.Slice[located[V, I]](right, n), mem.Slice[located[V, I]](dst, n)
	for i := range results {
		a, b := &lefts[i], &rights[i]
		if leftWins := a.value > b.value; b.value > a.value || !leftWins && b.index < a.index {
			a = b
		}
		results[i].value, results[i].index = a.value, a.index
	}
}

// locatePackedShort takes a packed right operand. MPI_SHORT_INT alone has padding between its
// fields, so one pair of any other type looks the same packed.
func locatePackedShort(greatest bool, dst, left, right mem.Addr, n int) {
	type pair = located[int16, int32]
	for i := range n {
		a, b := *element[pair](left, i), pair{*mem.At[int16](right.Add(6 * i)), *mem.At[int32](right.Add(6*i + 2))}
		a = choose(choose(a.value == b.value, a.index <= b.index, (a.value > b.value) == greatest), a, b)
		element[pair](dst, i).value, element[pair](dst, i).index = a.value, a.index
	}
}

func foldMinLocPackedShort(dst, left, right mem.Addr, n int) {
	locatePackedShort(false, dst, left, right, n)
}
func foldMaxLocPackedShort(dst, left, right mem.Addr, n int) {
	locatePackedShort(true, dst, left, right, n)
}

// locateSoft is for MPI_LONG_DOUBLE_INT.
func locateSoft[T soft](greatest bool, dst, left, right mem.Addr, n int) {
	f, size := formatOf[T]()
	for at := mem.Addr(0); n > 0; n, at = n-1, at+2*size {
		a, b := f.Load(left+at), f.Load(right+at)
		i, j := *mem.At[int32](left + at + size), *mem.At[int32](right + at + size)
		leftWins := i <= j
		if a.Less(b) || b.Less(a) {
			leftWins = b.Less(a) == greatest
		}
		f.Store(dst+at, choose(leftWins, a, b))
		*mem.At[int32](dst + at + size) = choose(leftWins, i, j)
	}
}

func foldSoftMinLoc[T soft](dst, left, right mem.Addr, n int) {
	locateSoft[T](false, dst, left, right, n)
}
func foldSoftMaxLoc[T soft](dst, left, right mem.Addr, n int) {
	locateSoft[T](true, dst, left, right, n)
}
