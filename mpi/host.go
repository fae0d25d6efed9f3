package mpi

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/pmi"
)

// engine is the host of every rank in the process.
var engine = host{turn: make(chan struct{}, 1), launcher: -1, rank: -1}

func init() { door.Use(&engine) }

// A host is what a Go program gives the engine: see door.Host. Its lock guards all the state of this
// package and of the engine, for all ranks of the process.
type host struct {
	// users counts the goroutines that hold the lock or wait for it. Those that wait are served in
	// order through turn, so one that gives way cannot take the lock straight back.
	users atomic.Int32
	turn  chan struct{}

	current   *operation // the call that holds the lock
	suspended int        // the calls that have released it, to sleep or to give way
	woken     int        // those among them that Unpark has woken

	// Settle gives these, for Abort.
	rank, launcher int
	pmixAbort      mem.Addr
}

func (h *host) lock() {
	if h.users.Add(1) > 1 {
		h.awaitTurn()
	}
}

func (h *host) awaitTurn() {
	atomic.AddInt32(door.Waiters(), 1)
	<-h.turn
	atomic.AddInt32(door.Waiters(), -1)
}

func (h *host) unlock() {
	if h.users.Add(-1) > 0 {
		h.turn <- struct{}{}
	}
}

// outside runs f with the lock released, in the middle of a call.
func (h *host) outside(f func()) {
	r := h.current.rank
	r.unwindIfEnded()
	func() {
		defer h.Relock(h.Unlock()) // also if the program's function makes its goroutine exit, as t.Fatal does
		f()
	}()
	r.unwindIfEnded()
}

func (h *host) Block(trap, a1, a2, a3, a4, a5, a6 uintptr) (r uintptr, errno unix.Errno) {
	h.current.wakeOnCancel()
	h.outside(func() {
		// A system call keeps its goroutine's processor until the runtime notices, which can take 10 ms.
		runtime.Gosched()
		r, _, errno = unix.Syscall6(trap, a1, a2, a3, a4, a5, a6)
	})
	return r, errno
}

func (h *host) GiveWay() { h.outside(func() {}) }

func (h *host) Yield() { yield(h.othersNeedProcessor()) }

// othersNeedProcessor reports whether a goroutine may be waiting for the one that this call runs on.
// Otherwise Gosched would only wake an idle thread, each time.
func (h *host) othersNeedProcessor() bool {
	return h.woken > 0 || h.current.rank.job != nil || runtime.GOMAXPROCS(0) == 1
}

func yield(toGoroutines bool) {
	if toGoroutines {
		runtime.Gosched()
	}
	door.YieldCPU()
}

func (h *host) Unlock() (token mem.Addr) {
	token = mem.Addr(h.current.id)
	h.suspended++
	h.unlock()
	return token
}

func (h *host) Relock(token mem.Addr) {
	h.lock()
	h.suspended--
	h.current = pool.all[token-1]
}

// ThreadID returns the goroutine's number in the runtime's tracebacks.
func (h *host) ThreadID() int {
	o := h.current
	if o.goroutine == 0 {
		var header [32]byte // "goroutine 7 [running]:"
		_, _ = fmt.Fscanf(bytes.NewReader(header[:runtime.Stack(header[:], false)]), "goroutine %d", &o.goroutine)
	}
	return o.goroutine
}

func (h *host) Spawn(body func()) (join func(), errno unix.Errno) {
	r, done := h.current.rank, make(chan struct{})
	go func() {
		defer close(done)
		_ = r.begin(nil).call(func(*operation) error { // it fails only if the rank has ended
			body()
			return nil
		})
	}()
	return func() { h.outside(func() { <-done }) }, 0
}

// AtSuccessfulExit takes the end of Run for the exit, of which a Go program gives no notice.
func (h *host) AtSuccessfulExit(body func()) {
	r := h.current.rank
	r.atExit = append(r.atExit, body)
}

func (*host) Environ() []string { return os.Environ() }

func (h *host) Settle(rank, launcher int, pmixAbort mem.Addr) {
	h.rank, h.launcher, h.pmixAbort = rank, launcher, pmixAbort
}

// Abort ends only its own job if the caller is a rank of RunLocal.
func (h *host) Abort(status int, message string) {
	if r := h.current.rank; r.job != nil {
		r.job.end(fmt.Errorf("rank %d: %s", r.Comms.World.Rank, message))
		r.unwindIfEnded()
	}
	if h.rank >= 0 {
		message = fmt.Sprintf("rank %d: %s", h.rank, message)
	}
	fmt.Fprintln(os.Stderr, "gompi:", message)
	pmi.Abort(status, h.launcher, h.pmixAbort)
}
