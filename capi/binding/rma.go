package binding

import (
	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/rma"
	"gompi/internal/door"
	"gompi/internal/mem"
)

var windows = objectsOf[rma.Window](windowFamily)

func mpiAllocMem(size int, hints *info.Info) (mem.Addr, error) {
	return process.Windows.AllocMem(size, hints)
}

func mpiWinCreate(base mem.Addr, size, unit int, hints *info.Info, c *comm.Comm) (*rma.Window, error) {
	door.CheckMemory(base, size, door.SendsBytes) // other ranks may read and write it at any time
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

func mpiWinAttach(w *rma.Window, base mem.Addr, size int) error {
	door.CheckMemory(base, size, door.SendsBytes)
	return w.Attach(base, size)
}

func mpiWinDetach(w *rma.Window, base mem.Addr) error { return w.Detach(base) }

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

var assertions = bitSet[rma.Assert]{"assertion", errs.Assert, []choice[rma.Assert]{
	{abi.ModeNocheck, rma.NoCheck}, {abi.ModeNostore, rma.NoStore}, {abi.ModeNoput, rma.NoPut},
	{abi.ModeNoprecede, rma.NoPrecede}, {abi.ModeNosucceed, rma.NoSucceed},
}}

var lockTypes = enum[rma.LockType]{"lock type", errs.Locktype, []choice[rma.LockType]{
	{abi.LockShared, rma.Shared}, {abi.LockExclusive, rma.Exclusive},
}}

func mpiWinFence(a rma.Assert, w *rma.Window) error { return w.Fence(a) }

func mpiWinPost(origins *group.Group, a rma.Assert, w *rma.Window) error  { return w.Post(origins, a) }
func mpiWinStart(targets *group.Group, a rma.Assert, w *rma.Window) error { return w.Start(targets, a) }
func mpiWinComplete(w *rma.Window) error                                  { return w.Complete() }
func mpiWinWait(w *rma.Window) error                                      { return w.Wait() }
func mpiWinTest(w *rma.Window) (bool, error)                              { return w.Test() }

func mpiWinLock(kind rma.LockType, rank int, a rma.Assert, w *rma.Window) error {
	return w.Lock(kind, rank, a)
}

func mpiWinUnlock(rank int, w *rma.Window) error      { return w.Unlock(rank) }
func mpiWinLockAll(a rma.Assert, w *rma.Window) error { return w.LockAll(a) }
func mpiWinUnlockAll(w *rma.Window) error             { return w.UnlockAll() }

func mpiWinFlush(rank int, w *rma.Window) error      { return w.Flush(rank) }
func mpiWinFlushLocal(rank int, w *rma.Window) error { return w.FlushLocal(rank) }
func mpiWinFlushAll(w *rma.Window) error             { return w.FlushAll() }
func mpiWinFlushLocalAll(w *rma.Window) error        { return w.FlushLocalAll() }
func mpiWinSync(w *rma.Window) error                 { return w.Sync() }
func mpixWinAllFlushAll(w *rma.Window) error         { return w.AllFlushAll() }
