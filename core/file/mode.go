package file

import (
	"math/bits"

	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/core/tolerance"
)

// A Mode is a set of the standard's access modes. Each ABI has its own bits for them.
type Mode int

// The access modes.
const (
	ReadOnly Mode = 1 << iota
	WriteOnly
	ReadWrite
	Create
	Exclusive
	DeleteOnClose
	UniqueOpen
	Sequential
	Append
)

func (m Mode) has(some Mode) bool { return m&some != 0 }

func (m Mode) check() error {
	switch {
	case bits.OnesCount(uint(m&(ReadOnly|WriteOnly|ReadWrite))) != 1:
		return errs.New(errs.Amode, "give exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR")
	case m.has(ReadOnly) && m.has(Create|Exclusive):
		return errs.New(errs.Amode, "MPI_MODE_RDONLY cannot go with MPI_MODE_CREATE or MPI_MODE_EXCL")
	case m.has(ReadWrite) && m.has(Sequential):
		return errs.New(errs.Amode, "MPI_MODE_RDWR cannot go with MPI_MODE_SEQUENTIAL")
	}
	return nil
}

// flags returns the flags of open(2). O_APPEND is never one: it would move explicit offsets too.
func (m Mode) flags() int {
	flags := unix.O_RDONLY
	switch {
	case m.has(WriteOnly):
		flags = unix.O_WRONLY
	case m.has(ReadWrite):
		flags = unix.O_RDWR
	}
	if m.has(Create) {
		flags |= unix.O_CREAT
		if m.has(Exclusive) {
			flags |= unix.O_EXCL
		}
	}
	return flags
}

// A Direction says which way data moves.
type Direction int

// The directions.
const (
	Read Direction = iota
	Write
)

func (m Mode) permits(d Direction) error {
	switch {
	case d == Write && m.has(ReadOnly):
		return errs.New(errs.ReadOnly, "the file was opened with MPI_MODE_RDONLY")
	case d == Read && m.has(WriteOnly):
		return errs.New(errs.Access, "the file was opened with MPI_MODE_WRONLY")
	}
	return nil
}

func (m Mode) permitsSeeking() error {
	if m.has(Sequential) && !tolerance.SequentialSeek.Tolerated() {
		return errs.New(errs.UnsupportedOperation,
			"the file was opened with MPI_MODE_SEQUENTIAL, which allows only access at the shared pointer")
	}
	return nil
}
