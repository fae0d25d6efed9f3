package mpi_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"

	"gompi/mpi"
	"gompi/mpi/mpitest"
)

func TestFilesHoldElementsWithoutPadding(t *testing.T) {
	type entry struct {
		Letter byte
		Number uint16
	}
	name := filepath.Join(t.TempDir(), "entries")
	succeeds(t, os.WriteFile(name, []byte("to be cut off, all of it"), 0o600))
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		me := c.Rank()
		f, err := mpi.OpenFile[entry](c, name, os.O_RDWR|os.O_TRUNC)
		if err != nil {
			return err
		}
		n, err := f.WriteAtAll([]entry{{'a' + byte(me), 0x2e30 + uint16(me)}}, int64(me))
		succeeds(t, err, f.Sync(), c.Barrier(), f.Sync())
		length, err := f.Len()
		same(t, "the elements written and in all", []any{n, length, err}, []any{1, int64(3), nil})

		got := make([]entry, 2)
		n, err = f.ReadAtAll(got, 2)
		same(t, "a read past the end", []any{n, got[0], err == io.EOF}, []any{1, entry{'c', 0x2e32}, true}) //nolint:errorlint // io.ReaderAt demands it
		fails(t, errorOf(f.WriteAt(got, -1)), mpi.ErrArg, "the offset is -1")
		succeeds(t, f.Truncate(2), f.Close())
		fails(t, f.Close(), fs.ErrClosed, "closed")

		text, err := mpi.OpenFile[byte](c, name, os.O_RDONLY)
		if err != nil {
			return err
		}
		succeeds(t, iotest.TestReader(io.NewSectionReader(text, 0, 6), []byte("a0.b1.")))
		fails(t, errorOf(text.WriteAt([]byte{1}, 0)), fs.ErrPermission, "")
		fails(t, errorOf(mpi.OpenFile[byte](c, name+"?", os.O_RDONLY)), fs.ErrNotExist, "mpi.OpenFile")
		fails(t, errorOf(mpi.OpenFile[byte](c, name, os.O_RDWR|os.O_CREATE|os.O_EXCL)), fs.ErrExist, "mpi.OpenFile")
		fails(t, errorOf(mpi.OpenFile[byte](c, name, os.O_RDWR|os.O_APPEND)), mpi.ErrArg, "O_TRUNC")
		return text.Close()
	})
}
