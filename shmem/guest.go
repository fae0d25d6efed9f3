package shmem

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/hostname"
)

// AddressSize is the size of an Address in bytes.
const AddressSize = 24

// An Address names a process among all jobs, and tells the same user's other processes on its host
// how to map its segment. Job and Rank identify it.
type Address struct {
	Job    uint64
	Rank   int32
	Member int32
	PID    int32
	FD     int32 // of its segment
}

func (a Address) path() string { return fmt.Sprintf("/proc/%d/fd/%d", a.PID, a.FD) }

// HostID returns a number that is the same for the processes that can visit each other: those of one
// user, in one namespace of process ids, on one host.
func HostID() uint64 {
	pids, _ := os.Readlink("/proc/self/ns/pid") // without /proc nobody can visit, whatever the number
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, hostname.Here(), descriptor.ReadFile("/proc/sys/kernel/random/boot_id"), pids, os.Geteuid()) // it cannot fail
	return hash.Sum64()
}

// Visit maps the segment of another job's process. The kernel grants that to the same user alone.
func Visit(a Address) (*Segment, error) {
	fd, err := descriptor.Open(a.path(), unix.O_RDWR|unix.O_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("reaching process %d: %w", a.PID, err)
	}
	gone := fmt.Errorf("process %d has left its job", a.PID)
	var stat unix.Stat_t
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GET_SEALS, 0); err != nil || unix.Fstat(fd, &stat) != nil || stat.Size == 0 {
		return nil, errors.Join(gone, unix.Close(fd))
	}
	s, err := Open(fd)
	if err != nil {
		return nil, err
	}
	if s.Job() != a.Job || a.Member < 0 || int(a.Member) >= s.Members() {
		return nil, errors.Join(gone, s.Close())
	}
	return s, nil
}

// GuestSender makes a ring to a member from a guest, which is a process of another job. The guest
// calls it on the segment that Visit returned, and gets the writing end.
func (s *Segment) GuestSender(from Address, to int) (Sender, error) {
	block, errno := s.Alloc(s.header.geometry.size(), int(s.cards[to].Place.Memory))
	if errno != 0 {
		return Sender{}, fmt.Errorf("allocating a ring: %w", errno)
	}
	r := ringAt(block.Addr, s.header.geometry)
	r.header.guest = from
	p := s.controlBlock(to)
	for i := range p.guests {
		if p.guests[i].CompareAndSwap(0, int64(block.Offset)) {
			return s.newSender(r, new(noReplyPool()), to, s.Members()+i), nil
		}
	}
	s.Free(block)
	return Sender{}, fmt.Errorf("process %d already hears from %d processes of other jobs, which is the limit", s.cards[to].PID, MaxGuests)
}
