package shmem

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// In a job that outlives its ranks, each member holds a POSIX record lock on the byte of the segment's
// file that has its index. The kernel drops the lock when the process has exited, after its last thread has
// stopped writing memory. That needs no launcher and no thread, works across PID namespaces, and is not
// inherited by a forked child.
//
// The members that are waiting take turns to test all the locks. One that finds a lock gone marks its member,
// and rings everybody's doorbell. It may die at any point of that, since the next one repeats what is missing.

// LookInterval is how often some member tests the locks, in a job of up to 250 members.
const LookInterval = 5 * time.Millisecond

// lookPerMember keeps the tests a small part of one CPU in a larger job.
const lookPerMember = 20 * time.Microsecond

// liveness is the part of the segment's header that all members write.
type liveness struct {
	nextLook atomic.Int64 // by the monotonic clock
	exits    atomic.Int64 // how many members are marked as exited
}

// The stages of a member's life. It stores the second, and anyone the third.
const (
	unwatched uint32 = iota
	alive
	exited
)

func lockOf(member int) *unix.Flock_t {
	return &unix.Flock_t{Type: unix.F_WRLCK, Start: int64(member), Len: 1}
}

// ShowLife lets the other members find out when this one exits.
func (in *Inbox) ShowLife() error {
	err := unix.FcntlFlock(uintptr(in.segment.FD()), unix.F_SETLK, lockOf(in.member))
	if err == nil {
		in.segment.controlBlock(in.member).life.Store(alive)
	}
	return err
}

// LookDue reports whether it is the caller's turn to call Look. It works behind either door.
func (s *Segment) LookDue() bool {
	now, next := Now(), s.header.nextLook.Load()
	interval := max(LookInterval, time.Duration(s.Members())*lookPerMember)
	// A time far ahead was written in another time namespace.
	return (next <= int64(now) || next > int64(now+2*interval)) && s.header.nextLook.CompareAndSwap(next, int64(now+interval))
}

// Look marks the members that have exited, and tells all the others if any is new.
func (s *Segment) Look() {
	exits, fd := int64(0), uintptr(s.FD())
	for member := range s.Members() {
		life := &s.controlBlock(member).life
		// Unlike F_GETLK, this test sees the caller's own lock.
		if lock := lockOf(member); life.Load() == alive && unix.FcntlFlock(fd, unix.F_OFD_GETLK, lock) == nil && lock.Type == unix.F_UNLCK {
			life.Store(exited)
		}
		if life.Load() == exited {
			exits++
		}
	}
	if known := s.header.exits.Load(); exits > known && s.header.exits.CompareAndSwap(known, exits) {
		for member := range s.Members() {
			s.controlBlock(member).rung.Or(1)
			s.controlBlock(member).wakeWord.Wake()
		}
	}
}

// Expel marks a member that may still be running, but that other hosts have given up on. It ends itself
// when it sees that.
func (s *Segment) Expel(member int) {
	if s.controlBlock(member).life.Swap(exited) != exited {
		s.Look()
	}
}

// Exits returns how many members Look has marked.
func (s *Segment) Exits() int { return int(s.header.exits.Load()) }

// Exited reports whether Look has marked a member.
func (s *Segment) Exited(member int) bool { return s.controlBlock(member).life.Load() == exited }

// Recheck has the next poll look at a member's doorbell, which it may have died half way through ringing.
func (in *Inbox) Recheck(member int) { in.segment.controlBlock(in.member).rung.Or(1 << (member / 64)) }
