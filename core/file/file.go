package file

import (
	"cmp"
	"path/filepath"

	"golang.org/x/sys/unix"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/p2p"
	"gompi/core/tolerance"
)

// A File is one rank's handle of a file that a group has open.
type File struct {
	errs.Scope

	service *Service
	comm    *comm.Comm // the file's own, so that it outlives the program's
	engine  *p2p.Endpoint
	team    *coll.Team
	channel p2p.Channel

	disk   *disk
	doomed string // the path to delete on closing, on rank 0
	mode   Mode
	hints  hints
	view   *View

	position int // the individual pointer, in etypes
	partial  int // and the bytes that it is past that
	shared   sharedPointer
	atomic   bool
	locked   bool // by a thread in an atomic access

	collectives collectives
	split       split
}

// Open opens a file on all ranks of c, or fails on all, as when one has found an argument invalid.
func (s *Service) Open(c *comm.Comm, name string, mode Mode, in *info.Info, invalid error) (*File, error) {
	if err := c.NeedIntra(); err != nil {
		return nil, err
	}
	own, err := c.Private()
	if err != nil {
		return nil, err
	}
	f := &File{service: s, comm: own, engine: own.Registry.P2P, team: own.Team, channel: own.Channel, mode: mode}
	f.view, f.hints = byteView(), defaultHints(f.engine.Settings.FileStripe, own.Size())
	f.hints.updateAtOpen(in, own.Size())
	own.SetHints(in) // which knows the kinds of memory
	if err := f.open(name, invalid); err != nil {
		if f.disk != nil {
			_ = f.disk.close() // nothing was written, and the first error says more
		}
		if f.shared.window != nil { // a rank has failed since the window was made
			_ = f.shared.close()
		}
		f.free()
		return nil, err
	}
	return f, nil
}

func (f *File) open(name string, invalid error) error {
	err := f.agree(cmp.Or(invalid, f.collectives.init(f), f.mode.check()), "access mode", int(f.mode))
	if errs.ClassOf(err) == errs.NotSame && tolerance.ModesDiffer.Tolerated() {
		err = f.agree(nil, "MPI_MODE_DELETE_ON_CLOSE and MPI_MODE_APPEND", int(f.mode&(DeleteOnClose|Append)))
	}
	if err != nil {
		return err
	}
	// Rank 0 goes first, as only one rank can create the file exclusively.
	flags := f.mode.flags()
	err = f.lead(func() (err error) {
		if f.mode.has(DeleteOnClose) { // the program may change its directory
			if f.doomed, err = filepath.Abs(pathOf(name)); err != nil {
				return errs.New(errs.BadFile, "cannot find the directory of %q: %s", name, err.Error())
			}
		}
		f.disk, err = openDisk(name, flags, f.hints.permissions, f.severalHosts())
		return err
	})
	if err != nil {
		return err
	}
	if f.disk == nil {
		f.disk, err = openDisk(name, flags&^(unix.O_CREAT|unix.O_EXCL), 0, f.severalHosts())
	}
	if err == nil && f.mode.has(Append) {
		f.position, err = f.disk.size()
	}
	if f.position, err = f.greatest(err, f.position); err != nil {
		return err
	}
	return f.agree(f.shared.open(f.service.windows, f.comm, f.position), "")
}

// Comm returns the file's own communicator, on which --check compares the ranks' calls.
func (f *File) Comm() *comm.Comm { return f.comm }

// Idle fails during a split collective access, when the file must not be synced or change its view.
func (f *File) Idle() error {
	if f.split.request != nil {
		return errs.New(errs.IO, "a split collective access is active on the file; end it first")
	}
	return nil
}

// Close syncs the file and closes it, even if it fails. It is collective.
func (f *File) Close() error {
	var err error
	if f.split.request != nil && tolerance.UnendedSplit.Tolerated() {
		err = f.End(f.split.direction, f.split.pointer).Err
	}
	f.collectives.drain()
	if f.engine.Settings.FileCloseSync && !f.mode.has(ReadOnly|DeleteOnClose) {
		err = cmp.Or(err, f.disk.sync())
	}
	err = f.agree(cmp.Or(err, f.disk.close()), "")
	if f.mode.has(DeleteOnClose) {
		err = cmp.Or(err, f.lead(func() error { return Delete(f.doomed) }))
	}
	err = cmp.Or(err, f.shared.close())
	f.free()
	return err
}

func (f *File) free() {
	f.collectives.free()
	f.comm.Free()
}

// Mode returns the mode that the file was opened with.
func (f *File) Mode() Mode { return f.mode }

// Group returns the ranks that opened the file.
func (f *File) Group() *group.Group { return f.comm.Export(f.comm.Group) }

// Size returns the file's size in bytes.
func (f *File) Size() (int, error) { return f.disk.size() }

// SetSize cuts or extends the file. It is collective.
func (f *File) SetSize(size int) error { return f.changeSize(size, f.disk.resize) }

// Preallocate makes sure that there is storage for the first size bytes. It is collective.
func (f *File) Preallocate(size int) error { return f.changeSize(size, f.disk.preallocate) }

func (f *File) changeSize(size int, change func(size int) error) error {
	err := cmp.Or(f.mode.permits(Write), f.mode.permitsSeeking())
	if size < 0 {
		err = errs.New(errs.Arg, "the size is %d; it must not be negative", size)
	}
	if err := f.agree(err, "size", size); err != nil {
		return err
	}
	return f.lead(func() error { return change(size) })
}

// Sync forces the writes of all ranks to the storage device, and shows those of others. It is collective.
func (f *File) Sync() error {
	f.collectives.drain()
	err := f.Idle()
	if err == nil && !f.mode.has(ReadOnly) {
		err = f.disk.sync()
	}
	if err = f.agree(err, ""); err != nil || !f.disk.cache.readOnly {
		return err
	}
	return f.disk.refresh()
}

// Atomic reports whether the file is in atomic mode.
func (f *File) Atomic() bool { return f.atomic }

// SetAtomic turns atomic mode on or off. It is collective.
func (f *File) SetAtomic(on bool) error {
	err := f.agree(nil, "atomicity", number(on))
	if err == nil {
		f.atomic = on
	}
	return err
}

func number(flag bool) int {
	if flag {
		return 1
	}
	return 0
}
