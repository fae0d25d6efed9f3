package rma

import (
	"math"

	"gompi/core/coll"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A share is what a rank asks of a shared window.
type share struct {
	size  int
	apart bool // its memory need not follow its predecessor's
}

// allocateShared returns this rank's part of a shared window. Unless all ranks do without, the
// parts follow each other in one block of rank 0's, and each rank puts its pages on its own node.
func (w *Window) allocateShared(size int, hints *info.Info) (mem.Addr, error) {
	if !w.local {
		return 0, errs.New(errs.RMAShared, "the ranks are not all on one host and in one job; "+
			"MPI_Comm_split_type with MPI_COMM_TYPE_SHARED makes communicators whose ranks are")
	}
	apart, _ := hints.Bool(noncontiguousHint)
	shares := make([]share, len(w.members))
	if err := coll.AllgatherValues(w.team, []share{{size, apart}}, shares); err != nil {
		return 0, err
	}
	before, total := 0, 0
	for rank, s := range shares {
		if rank == w.self.rank {
			before = total
		}
		total, apart = total+min(s.size, math.MaxInt-total), apart && s.apart
	}
	if w.hints.Set(noncontiguousHint, "false"); apart {
		w.hints.Set(noncontiguousHint, "true")
		if size == 0 {
			return 0, nil
		}
		return w.allocate(size, hints)
	}
	start, err := w.allocateTogether(total, hints)
	if err != nil {
		return 0, err
	}
	base := start.Add(before)
	if total > smallLimit { // a smaller block shares its pages with others
		first, end := mem.RoundUp(int(base), mem.PageSize), mem.RoundUp(int(base)+size, mem.PageSize)
		shmem.Block{Addr: mem.Addr(first)}.Prefer(0, end-first, int(w.service.p2p.Self().Place.Memory))
	}
	return base, nil
}

// allocateTogether returns where this process has a block that rank 0 allocates.
func (w *Window) allocateTogether(size int, hints *info.Info) (addr mem.Addr, err error) {
	var where [1]shmem.Location
	if w.self.rank == 0 {
		if addr, err = w.allocate(size, hints); err == nil {
			where[0] = w.service.p2p.Space.Locate(addr, size)
		}
	}
	if failed := coll.BcastValues(w.team, where[:], 0); failed != nil {
		return 0, failed
	}
	switch {
	case w.self.rank == 0:
		return addr, err
	case where[0] == 0:
		return 0, errs.New(errs.NoMem, "rank 0 could not allocate the window's %d bytes", size)
	}
	return w.reach(where[0], size)
}
