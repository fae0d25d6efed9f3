package port

import (
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/p2p"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A rank cannot sleep on a socket and on its wake-up word at once. So it sleeps on the socket in naps, which
// grow while no message comes, and serves its messages in between.
const (
	shortestNap = 20 * time.Microsecond
	longestNap  = 10 * time.Millisecond
)

type waiter struct {
	messages *p2p.Endpoint
	deadline time.Time // zero for none
	nap      time.Duration
}

func (o *Office) waiter(timeout time.Duration) waiter {
	w := waiter{messages: o.messages}
	if timeout > 0 {
		w.deadline = time.Now().Add(timeout)
	}
	return w
}

// A pollCall is the arguments of ppoll, which must not lie on a Go stack.
type pollCall struct {
	fd      unix.PollFd
	timeout unix.Timespec
}

// wait returns soon, and at once if the descriptor is ready. It reports whether there is time left.
func (w *waiter) wait(fd int, event int16) bool {
	e := w.messages
	w.nap = min(max(2*w.nap, shortestNap), longestNap)
	if e.Progress.Poll() || e.Progress.Unstall() {
		w.nap = 0
	}
	if at := e.Arena.Alloc(mem.SizeOf[pollCall]()); at != 0 {
		call := mem.At[pollCall](at)
		*call = pollCall{unix.PollFd{Fd: int32(fd), Events: event}, unix.NsecToTimespec(int64(w.nap))}
		_, _ = door.Block(unix.SYS_PPOLL, uintptr(mem.Of(&call.fd)), 1, uintptr(mem.Of(&call.timeout)), 0, 0, 0)
		e.Arena.Free(at, mem.SizeOf[pollCall]())
	}
	return w.deadline.IsZero() || time.Now().Before(w.deadline)
}
