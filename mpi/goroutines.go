package mpi

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// An inspector tells the deadlock detector whether anything but a message could set a rank going. In a
// C program the detector looks at threads. Here it looks at goroutines, and at the runtime's timers.
type inspector struct {
	rank *rank
	// Listing the goroutines stops the world. So once one was running, it is taken to be until this
	// time, which is in proportion to the cost.
	until time.Time
}

const running = "another goroutine is running, or waits for time or input"

// parked begins the states of a goroutine that only another goroutine or a timer can wake.
var parked = []string{"chan receive", "chan send", "select", "sync.", "semacquire", "coroutine"}

func (in *inspector) inspect(sleepers map[int]bool) (doubt string, takesSignals bool) {
	const timer = "a timer is set"
	calls := 0
	for _, o := range pool.all {
		if o.underWay() && o.rank == in.rank && o.fn != nil {
			calls++
		}
	}
	switch {
	case calls != len(sleepers):
		return "another goroutine is busy in MPI", false
	case in.timerPending():
		return timer, false
	case time.Now().Before(in.until):
		return running, false
	}
	start := time.Now()
	switch still, takesSignals := inspectStacks(allStacks()); {
	case !still:
		in.until = time.Now().Add(100 * time.Since(start))
		return running, false
	case in.timerPending(): // a goroutine has set one and parked meanwhile
		return timer, false
	default:
		return "", takesSignals
	}
}

func allStacks() string {
	for size := 1024 * runtime.NumGoroutine(); ; size *= 2 {
		text := make([]byte, size)
		if n := runtime.Stack(text, true); n < size {
			return string(text[:n])
		}
	}
}

// inspectStacks reads what runtime.Stack prints for all goroutines.
func inspectStacks(stacks string) (still, takesSignals bool) {
	for goroutine := range strings.SplitSeq(stacks, "\n\n") {
		header, frames, _ := strings.Cut(goroutine, "\n")
		_, state, _ := strings.Cut(header, "[")
		switch {
		case strings.Contains(frames, inEngine+"("): // each rank answers for its own calls
		case strings.Contains(frames, "created by gompi/mpi.alarmWithin"):
		case strings.HasPrefix(frames, "os/signal.signal_recv"):
			takesSignals = true
		case strings.Contains(frames, "gompi/mpi.(*host).awaitTurn("),
			!slices.ContainsFunc(parked, func(prefix string) bool { return strings.HasPrefix(state, prefix) }):
			return false, false
		}
	}
	return true, takesSignals
}

// timerPending reports whether a timer may fire, before the deadline of a local job if that has one.
// No call of the runtime tells. But while any timer is set, one idle thread sleeps in epoll until the
// earliest is due, and /proc shows that call's arguments.
func (in *inspector) timerPending() bool {
	threads, err := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		text, err := os.ReadFile("/proc/self/task/" + thread.Name() + "/syscall")
		if err != nil {
			return true
		}
		var number int
		var poller, events, count, milliseconds uint64
		if n, _ := fmt.Sscan(string(text), &number, &poller, &events, &count, &milliseconds); n < 5 || number != unix.SYS_EPOLL_PWAIT {
			continue
		}
		if timeout := time.Duration(int32(milliseconds)) * time.Millisecond; timeout >= 0 && in.matters(timeout) {
			return true
		}
	}
	return err != nil
}

// matters reports whether a sleep for a timer, which began some time ago, is shorter than the job may last.
func (in *inspector) matters(timeout time.Duration) bool {
	const longestSleep = 1e9 * time.Millisecond // the runtime's
	j := in.rank.job
	return j == nil || j.deadline.IsZero() || timeout+time.Millisecond < min(time.Until(j.deadline), longestSleep)
}
