package shmem

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// A WaitState is the shared memory in which a member shows that it is stuck, and is asked what it
// waits for. Package watch builds its proof of deadlock on it. Anyone may add to Asked; only the
// member writes the rest.
type WaitState struct {
	// An idle period is a stretch of time in which the member waits and nothing happens to it.
	// IdlePeriod is the number of the latest, from 1. Beats goes up each time that the member
	// checks and finds itself still idle. It is stored after IdlePeriod.
	IdlePeriod, Beats atomic.Uint64
	// Waker is a signal whose handler could end the idle period, or 0. It is stored before
	// IdlePeriod.
	Waker atomic.Int32
	// Sent and Received count the member's packets between hosts, up to its latest idle period. They
	// are stored before IdlePeriod.
	Sent, Received atomic.Uint64
	// Spans says that the job has ranks on other hosts.
	Spans atomic.Bool

	// The embedded questions ask what the member waits for. Those in Job ask the first member of
	// a job that spans hosts what all its ranks wait for.
	Questions
	Job Questions
}

// Questions is a series of questions to a member, and its latest answer.
type Questions struct {
	// Asked is the number of the latest question, and Answered that of the latest with a complete
	// answer.
	Asked, Answered atomic.Uint64

	answerAt atomic.Int64 // the offset in the heap of an answerHead, which the answer follows
}

type answerHead struct {
	question uint64
	size     int
}

// WaitState returns a member's wait state.
func (s *Segment) WaitState(member int) *WaitState { return &s.controlBlock(member).waitState }

// Asleep reports whether a member has a thread that sleeps in a wait, or had one a moment ago.
func (s *Segment) Asleep(member int) bool { return s.controlBlock(member).wakeWord.Armed() }

// AllAsleep reports whether every member is asleep or has finished with MPI.
func (s *Segment) AllAsleep() bool {
	for member := range s.Members() {
		if !s.Asleep(member) && !s.Done(member) && !s.Exited(member) {
			return false
		}
	}
	return true
}

// Left reports whether a member has finished with MPI and exited, or has failed in a job that goes on.
func (s *Segment) Left(member int) bool {
	return s.Exited(member) || s.Done(member) && errors.Is(unix.Kill(int(s.cards[member].PID), 0), unix.ESRCH)
}

// Ask wakes a member to answer a new question, whose number it returns.
func (s *Segment) Ask(member int) uint64 {
	question := s.WaitState(member).Asked.Add(1)
	s.controlBlock(member).wakeWord.Wake()
	return question
}

// SetAnswer publishes a member's answer, unless there is no memory for it. Earlier ones stay in
// the heap, since somebody may be reading them.
func (s *Segment) SetAnswer(to *Questions, question uint64, answer []byte) {
	block, errno := s.Alloc(mem.SizeOf[answerHead]()+len(answer), -1)
	if errno != 0 {
		return
	}
	defer block.Unmap()
	*mem.At[answerHead](block.Addr) = answerHead{question, len(answer)}
	copy(mem.Bytes(block.Addr.Add(mem.SizeOf[answerHead]()), len(answer)), answer)
	to.answerAt.Store(int64(block.Offset))
}

// Answer returns a member's answer to a question or to a later one, or nil if there is none yet.
func (s *Segment) Answer(to *Questions, question uint64) []byte {
	const longest = 64 << 20
	var head answerHead
	at := to.answerAt.Load()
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
		if slices.ContainsFunc(s.cards, func(c Card) bool { return int(c.PID) == pid }) {
			return s
		}
		_ = s.Close() // it is that of a job to which the process is connected
	}
	return nil
}
