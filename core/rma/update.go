package rma

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/internal/mem"
)

// pieceSize is the most data that is staged, or updated under the lock, at once.
const pieceSize = 16 << 10

// isWord reports whether the aligned elements of a basic type are updated by processor atomics.
// All others are updated under their owner's update lock. The two do not exclude each other, so
// nothing but the type and the address may choose between them, unless the origin has the target
// to itself.
//
// Integers are mostly counters and flags, one at a time, for which a lock would double the cache
// misses. Floating-point data mostly come in arrays, where vectors beat a loop of compare-and-swap.
func isWord(basic *datatype.Type) bool {
	size := basic.Size()
	return (size == 8 || size == 4) && basic.Format() <= datatype.FormatUint64 && basic.Group() != datatype.GroupPair
}

func aligned(addr mem.Addr, width int) bool { return int(addr)&(width-1) == 0 }

// update combines packed operands into the next size bytes of the target, each element atomically,
// and packs the old values at results unless that is 0. The reducer is bound to the basic type.
func (w *Window) update(owner *control, r *op.Reducer, target *datatype.Cursor, size int, operands, results mem.Addr) {
	if !isWord(r.Type) {
		w.updateLocked(owner, r, target, size, operands, results)
		return
	}
	for size > 0 {
		addr, n := target.Next(size)
		if aligned(addr, r.Width) {
			w.service.updateWords(r, addr, n, operands, results)
		} else {
			var run datatype.Cursor
			run.Reset(datatype.Buffer{Addr: addr, Count: n / r.Width, Type: r.Type})
			w.updateLocked(owner, r, &run, n, operands, results)
		}
		size, operands, results = size-n, operands.Add(n), past(results, n)
	}
}

// past moves on through the results, if any are wanted.
func past(results mem.Addr, n int) mem.Addr {
	if results == 0 {
		return 0
	}
	return results.Add(n)
}

func (w *Window) updateLocked(owner *control, r *op.Reducer, target *datatype.Cursor, size int, operands, results mem.Addr) {
	if !w.beginUpdate(owner) {
		return
	}
	if results != 0 {
		old := *target
		old.Pack(results, size)
	}
	r.Accumulate(target, operands, size)
	owner.endUpdate()
}

// compareAndSwap is MPI_Compare_and_swap on memory that is mapped here.
func (w *Window) compareAndSwap(owner *control, basic *datatype.Type, addr, value, compare, result mem.Addr) {
	width := basic.Size()
	if isWord(basic) && aligned(addr, width) {
		expected, next := loadWord(compare, width), loadWord(value, width)
		old := loadAtomic(addr, width)
		for old == expected && !swapWord(addr, width, old, next) {
			old = loadAtomic(addr, width)
		}
		storeWord(result, width, old)
		return
	}
	var old [16]byte // the widest integer
	equal := true
	if !w.beginUpdate(owner) {
		return
	}
	for i, b := range mem.Bytes(addr, width) {
		old[i], equal = b, equal && b == *mem.At[byte](compare.Add(i))
	}
	if equal {
		mem.Copy(addr, value, width)
	}
	owner.endUpdate()
	copy(mem.Bytes(result, width), old[:])
}
