package rma

import (
	"sync/atomic"

	"gompi/core/op"
	"gompi/internal/mem"
	"gompi/shmem"
)

// batchSize is how much is computed ahead of its atomics. More would go stale more often.
const batchSize = 1 << 10

// updateWords updates an aligned array of integers by processor atomics.
func (s *Service) updateWords(r *op.Reducer, addr mem.Addr, size int, operands, results mem.Addr) {
	for size > 0 {
		n := r.Width
		if size >= 32 && aligned(addr, 8) {
			n = min(size&^7, batchSize)
			s.updateBatch(r, addr, n, operands, results)
		} else if old := s.updateWord(r, addr, operands); results != 0 {
			storeWord(results, n, old)
		}
		addr, size, operands, results = addr.Add(n), size-n, operands.Add(n), past(results, n)
	}
}

// updateBatch computes on a copy with a vector kernel, and commits eight bytes at a time. An atomic
// costs the same whatever its width, and one that would change nothing need not write.
func (s *Service) updateBatch(r *op.Reducer, addr mem.Addr, size int, operands, results mem.Addr) {
	target := mem.Slice[uint64](addr, size/8)
	if r.Op == op.Replace && results == 0 {
		for i := range target {
			shmem.StoreRelease(&target[i], loadWord(operands.Add(8*i), 8))
		}
		return
	}
	old, before, after := s.scratch.before[:len(target)], mem.Of(&s.scratch.before), mem.Of(&s.scratch.after)
	for i := range target {
		old[i] = atomic.LoadUint64(&target[i])
	}
	if r.Op == op.Replace {
		after = operands
	} else if r.Op != op.NoOp {
		r.Kernel.Apply(after, before, operands, size/r.Width)
	}
	for i := 0; i < len(target) && r.Op != op.NoOp; i++ {
		if value := loadWord(after.Add(8*i), 8); value != old[i] && !atomic.CompareAndSwapUint64(&target[i], old[i], value) {
			for at := 8 * i; at < 8*i+8; at += r.Width { // somebody came between
				storeWord(before.Add(at), r.Width, s.updateWord(r, addr.Add(at), operands.Add(at)))
			}
		}
	}
	if results != 0 {
		mem.Copy(results, before, size)
	}
}

// isSimple reports whether the processor has one instruction for the operation.
func isSimple(o *op.Op) bool { return o == op.Sum || o == op.Replace || o == op.NoOp }

// simpleAtomic returns the old value.
func simpleAtomic(o *op.Op, addr mem.Addr, width int, operand mem.Addr) uint64 {
	if o == op.NoOp {
		return loadAtomic(addr, width)
	}
	switch value := loadWord(operand, width); {
	case o == op.Sum && width == 8:
		return atomic.AddUint64(mem.At[uint64](addr), value) - value
	case o == op.Sum:
		return uint64(atomic.AddUint32(mem.At[uint32](addr), uint32(value)) - uint32(value))
	case width == 8:
		return atomic.SwapUint64(mem.At[uint64](addr), value)
	default:
		return uint64(atomic.SwapUint32(mem.At[uint32](addr), uint32(value)))
	}
}

// updateWord returns the old value.
func (s *Service) updateWord(r *op.Reducer, addr, operand mem.Addr) uint64 {
	if isSimple(r.Op) {
		return simpleAtomic(r.Op, addr, r.Width, operand)
	}
	for work := mem.Of(&s.scratch.word); ; {
		old := loadAtomic(addr, r.Width)
		storeWord(work, r.Width, old)
		r.Kernel.Apply(work, work, operand, 1)
		if value := loadWord(work, r.Width); value == old || swapWord(addr, r.Width, old, value) {
			return old
		}
	}
}

func loadWord(addr mem.Addr, width int) uint64 {
	if width == 8 {
		return *mem.At[uint64](addr)
	}
	return uint64(*mem.At[uint32](addr))
}

func storeWord(addr mem.Addr, width int, value uint64) {
	if width == 8 {
		*mem.At[uint64](addr) = value
	} else {
		*mem.At[uint32](addr) = uint32(value)
	}
}

func loadAtomic(addr mem.Addr, width int) uint64 {
	if width == 8 {
		return atomic.LoadUint64(mem.At[uint64](addr))
	}
	return uint64(atomic.LoadUint32(mem.At[uint32](addr)))
}

func swapWord(addr mem.Addr, width int, old, value uint64) bool {
	if width == 8 {
		return atomic.CompareAndSwapUint64(mem.At[uint64](addr), old, value)
	}
	return atomic.CompareAndSwapUint32(mem.At[uint32](addr), uint32(old), uint32(value))
}
