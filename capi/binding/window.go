package binding

import (
	"gompi/core/comm"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/rma"
	"gompi/internal/mem"
)

var windows = objectsOf[rma.Window](windowFamily)

func mpiAllocMem(size int, hints *info.Info) (mem.Addr, error) {
	return process.Windows.AllocMem(size, hints)
}

func mpiWinCreate(base mem.Addr, size, unit int, hints *info.Info, c *comm.Comm) (*rma.Window, error) {
	return process.Windows.Create(c, base, size, unit, hints)
}

func mpiWinAllocate(size, unit int, hints *info.Info, c *comm.Comm) (mem.Addr, *rma.Window, error) {
	return withBase(process.Windows.Allocate(c, size, unit, hints))
}

func mpiWinAllocateShared(size, unit int, hints *info.Info, c *comm.Comm) (mem.Addr, *rma.Window, error) {
	return withBase(process.Windows.AllocateShared(c, size, unit, hints))
}

func withBase(w *rma.Window, err error) (mem.Addr, *rma.Window, error) {
	if err != nil {
		return 0, nil, err
	}
	base, _, _ := w.Memory()
	return base, w, nil
}

func mpiWinCreateDynamic(hints *info.Info, c *comm.Comm) (*rma.Window, error) {
	return process.Windows.CreateDynamic(c, hints)
}

func mpiWinAttach(w *rma.Window, base mem.Addr, size int) error { return w.Attach(base, size) }
func mpiWinDetach(w *rma.Window, base mem.Addr) error           { return w.Detach(base) }

func mpiWinFree(w *rma.Window) error {
	err := process.WinFree(w)
	if err == nil {
		delete(windowAttributes, w)
	}
	return err
}

func targetFast(rank word, w *rma.Window) (int, bool) { return rank, uint(rank) < uint(w.Size()) }

func targetArg(rank word, w *rma.Window) (int, error) { return destAmong(rank, w.Size()) }

func mpiWinSharedQuery(w *rma.Window, rank int) (size, unit int, base mem.Addr, err error) {
	base, size, unit, err = w.SharedQuery(rank)
	return size, unit, base, err
}

func mpiWinGetGroup(w *rma.Window) *group.Group           { return w.ExportGroup() }
func mpiWinGetInfo(w *rma.Window) *info.Info              { return w.Hints() }
func mpiWinSetInfo(w *rma.Window, hints *info.Info) error { return w.SetHints(hints) }
func mpiWinSetName(w *rma.Window, name string)            { w.Name = objectName(name) }

func mpiWinGetName(handle word, into text) (int, error) {
	return nameInto(into, &windows, handle, func(w *rma.Window) string { return w.Name })
}
