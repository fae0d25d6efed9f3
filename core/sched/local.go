package sched

import (
	"gompi/core/datatype"
	"gompi/core/progress"
	"gompi/internal/mem"
)

// The steps that work on this rank's memory alone leave the engine lock to other threads while they are long.

// copy is CopyBlock, outside the lock if both buffers are contiguous.
func (s *Schedule) copy(dst, src datatype.Buffer, rank int) error {
	if size := src.Size(); progress.WorthUnlocking(size) && size <= dst.Size() {
		to, contiguous := dst.Contiguous()
		if from, both := src.Contiguous(); contiguous && both {
			u := s.pool.Messages.Progress.Unlock(size)
			mem.Copy(to, from, size)
			u.Relock()
			return nil
		}
	}
	return CopyBlock(dst, src, rank)
}

// fold is the reducer's Fold, outside the lock if the operation is built in. A user's function runs
// outside it anyway.
func (s *Schedule) fold(dst, left, right mem.Addr, size int) error {
	var u progress.Unlocked
	if s.Reducer.Kernel != nil {
		u = s.pool.Messages.Progress.Unlock(size)
	}
	err := s.Reducer.Fold(dst, left, right, size)
	u.Relock()
	return err
}
