package rma

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/core/tolerance"
	"gompi/shmem"
)

// kernelCopyFloor is the size below which packets beat a system call, if the target is sure to
// come and serve them.
const kernelCopyFloor = 8 << 10

// wordSize is the commonest size of all, whose copy is spared a call.
const wordSize = 8

// Put copies the origin's data to the target. The origin's buffer is free again on return.
func (w *Window) Put(origin datatype.Buffer, t Target) error {
	if size := origin.Size(); size < progress.LeastUnlocked && t.mirrors(origin) {
		if addr := w.resolveFast(t.Rank, t.Disp, size); addr != 0 {
			if size == wordSize {
				storeWord(addr, wordSize, loadWord(origin.Addr, wordSize))
			} else {
				shmem.Copy(addr, origin.Addr, size)
			}
			return nil
		}
	}
	return w.putSlow(origin, t)
}

func (w *Window) putSlow(origin datatype.Buffer, t Target) error {
	size := origin.Size()
	if size > t.size() && t.Rank != p2p.ProcNull && uint(t.Count) <= uint(t.Type.MaxCount()) {
		return truncated(size, "target", t.size())
	}
	m, addr, by, err := w.resolve(t)
	switch by {
	case direct:
		w.move(t.at(addr), origin, size)
	case remote:
		if !w.moveByKernel(put, m, origin, t.at(addr), size) {
			w.stream(m, header{kind: put}, t.at(addr), size, &origin, nil)
		}
	}
	return err
}

// Get copies the target's data to the origin.
func (w *Window) Get(origin datatype.Buffer, t Target) error {
	if size := origin.Size(); size < progress.LeastUnlocked && t.mirrors(origin) {
		if addr := w.resolveFast(t.Rank, t.Disp, size); addr != 0 {
			if size == wordSize {
				storeWord(origin.Addr, wordSize, loadWord(addr, wordSize))
			} else {
				shmem.Copy(origin.Addr, addr, size)
			}
			w.tick()
			return nil
		}
	}
	return w.get(origin, t, nil)
}

func (w *Window) get(origin datatype.Buffer, t Target, f *fetch) error {
	w.tick()
	size := t.size()
	if size > origin.Size() && t.Rank != p2p.ProcNull && t.Count <= t.Type.MaxCount() {
		if !tolerance.ShortGet.Tolerated() {
			return truncated(size, "origin", origin.Size())
		}
		size = origin.Size()
	}
	m, addr, by, err := w.resolve(t)
	switch by {
	case direct:
		w.move(origin, t.at(addr), size)
	case remote:
		if !w.moveByKernel(get, m, origin, t.at(addr), size) {
			f = w.service.aim(f, origin)
			w.stream(m, header{kind: get}, t.at(addr), size, nil, f)
			f.advance()
		}
	}
	return err
}

// move copies to or from a window that is mapped here, outside the engine lock if it can.
func (w *Window) move(dst, src datatype.Buffer, size int) {
	to, toWhole := dst.Contiguous()
	if from, fromWhole := src.Contiguous(); toWhole && fromWhole {
		u := w.service.progress.Unlock(size)
		shmem.Copy(to, from, size)
		u.Relock()
	} else {
		datatype.Copy(dst, src, size)
	}
}

// moveByKernel does a put or a get by a kernel copy. It reports false if that does not suit, or is refused.
func (w *Window) moveByKernel(k kind, m *member, origin, target datatype.Buffer, size int) (moved bool) {
	here, hereWhole := origin.Contiguous()
	there, thereWhole := target.Contiguous()
	if !hereWhole || !thereWhole || !w.epoch.passive() && size < kernelCopyFloor {
		return false
	}
	memory := &w.peer(m).Memory
	if !memory.Allowed() {
		return false
	}
	u := w.service.progress.Unlock(size)
	if k == put {
		moved = memory.Write(there, here, size)
	} else {
		moved = memory.Read(here, there, size)
	}
	u.Relock()
	return moved
}
