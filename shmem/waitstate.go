package shmem

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// A WaitState is where a member shows that it is stuck, and is asked what it waits for. Anyone may add
// to Asked; the member alone writes the rest.
type WaitState struct {
	// IdlePeriod numbers the stretches in which nothing has happened to the member, from 1. Beats counts
	// the times that it found itself still in one, and is stored after IdlePeriod.
	IdlePeriod, Beats atomic.Uint64
	// Waker is a signal that could end the spell, or 0. It is stored before IdlePeriod.
	Waker atomic.Int32
	// Answered is the last question to which the answer is complete.
	Asked, Answered atomic.Uint64

	answerAt atomic.Int64 // in the heap: an answerHead, and then the bytes
}

type answerHead struct {
	question uint64
	size     int
}

// WaitState returns a member's.
func (s *Segment) WaitState(member int) *WaitState { return &s.controlBlock(member).waitState }

// Asleep reports whether a member has a thread that sleeps in a wait, or had one a moment ago.
func (s *Segment) Asleep(member int) bool { return s.controlBlock(member).wakeWord.Armed() }

// AllAsleep reports whether every member is asleep or has finished with MPI.
func (s *Segment) AllAsleep() bool {
	for member := range s.Members() {
		if !s.Asleep(member) && !s.Done(member) {
			return false
		}
	}
	return true
}

// Left reports whether a member has finished with MPI and exited.
func (s *Segment) Left(member int) bool {
	return s.Done(member) && errors.Is(unix.Kill(int(s.cards[member].PID), 0), unix.ESRCH)
}

// Ask wakes a member to answer a new question, whose number it returns.
func (s *Segment) Ask(member int) uint64 {
	question := s.WaitState(member).Asked.Add(1)
	s.controlBlock(member).wakeWord.Wake()
	return question
}

// SetAnswer publishes a member's answer, unless there is no memory for it. Earlier ones stay in
// the heap, since somebody may be reading them.
func (s *Segment) SetAnswer(member int, question uint64, answer []byte) {
	block, errno := s.Alloc(mem.SizeOf[answerHead]()+len(answer), -1)
	if errno != 0 {
		return
	}
	defer block.Unmap()
	*mem.At[answerHead](block.Addr) = answerHead{question, len(answer)}
	copy(mem.Bytes(block.Addr.Add(mem.SizeOf[answerHead]()), len(answer)), answer)
	s.WaitState(member).answerAt.Store(int64(block.Offset))
}

// Answer returns a member's answer to a question or to a later one, or nil.
func (s *Segment) Answer(member int, question uint64) []byte {
	const longest = 64 << 20
	var head answerHead
	at := s.WaitState(member).answerAt.Load()
	if _, err := unix.Pread(s.FD(), mem.View(&head), at); at == 0 || err != nil || head.question < question || uint(head.size) > longest {
		return nil
	}
	answer := make([]byte, head.size)
	n, _ := unix.Pread(s.FD(), answer, at+int64(mem.SizeOf[answerHead]()))
	return answer[:max(n, 0)]
}

// SegmentOf maps the segment of which a process is a member. It returns nil if there is none that
// this process may open.
func SegmentOf(pid int) *Segment {
	folder := fmt.Sprintf("/proc/%d/fd/", pid)
	for _, entry := range descriptor.ReadDir(folder) {
		if target, _ := os.Readlink(folder + entry); !strings.HasPrefix(target, "/memfd:gompi ") {
			continue
		}
		var stat unix.Stat_t
		if unix.Stat(folder+entry, &stat) != nil || stat.Size == 0 {
			continue
		}
		fd, err := descriptor.Open(folder+entry, unix.O_RDWR)
		if err != nil {
			continue
		}
		s, err := Open(fd)
		if err != nil {
			continue
		}
		for i := range s.cards {
			if int(s.cards[i].PID) == pid {
				return s
			}
		}
		_ = s.Close() // it is that of a job to which the process is connected
	}
	return nil
}
