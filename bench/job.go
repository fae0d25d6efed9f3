package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"gompi/shmem/topology"
)

// patience bounds a job's start, its end and each order.
const patience = 2 * time.Minute

// A job is c/worker.c running on one library.
type job struct {
	library *library
	ranks   []rank
	kill    context.CancelFunc
	exit    chan error
	runs    map[task]int // how many fill a turn
}

type rank struct {
	conn    *net.UnixConn
	replies *bufio.Reader
	pid     int
}

// A shape says how to start a job.
type shape struct {
	ranks    int
	multiple bool // MPI_THREAD_MULTIPLE
	env      []string
}

// withJobs calls use with a job of each library, and ends them afterwards.
func (b *bench) withJobs(libraries []*library, s shape, use func([]*job) error) (err error) {
	var jobs []*job
	for _, l := range libraries {
		j, failure := b.start(l, s)
		if failure != nil {
			return fmt.Errorf("starting %d ranks of %s: %w", s.ranks, l.name, failure)
		}
		defer func() { err = cmp.Or(err, j.end(err != nil)) }()
		jobs = append(jobs, j)
	}
	return use(jobs)
}

func (b *bench) start(l *library, s shape) (*job, error) {
	directory, err := os.MkdirTemp(b.scratch, "job")
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(directory, "socket")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	defer listener.Close() //nolint:errcheck // it may be closed already
	threads := "single"
	if s.multiple {
		threads = "multiple"
	}
	ctx, kill := context.WithCancel(b.ctx)
	j := &job{l, make([]rank, s.ranks), kill, make(chan error, 1), map[task]int{}}
	cmd := l.launch(ctx, s.ranks, "worker", socket, directory, threads)
	cmd.Env, cmd.Stdout = append(cmd.Env, s.env...), os.Stderr
	go func() {
		j.exit <- cmd.Run()
		_ = listener.Close() // ends the wait for ranks that will never call
	}()
	defer time.AfterFunc(patience, kill).Stop()
	for range s.ranks {
		if err := j.admit(listener); err != nil {
			return nil, errors.Join(err, j.end(true))
		}
	}
	return j, nil
}

func (j *job) admit(listener *net.UnixListener) error {
	conn, err := listener.AcceptUnix()
	if err != nil {
		return errors.New("the launcher ended before all ranks had started")
	}
	r := rank{conn: conn, replies: bufio.NewReader(conn)}
	var number int
	if _, err := fmt.Fscanln(r.replies, &number); err != nil {
		return err
	}
	if number >= len(j.ranks) {
		return fmt.Errorf("the launcher started a rank %d", number)
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Control(func(fd uintptr) {
		if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			r.pid = int(peer.Pid)
		}
		j.ranks[number] = r
	})
}

func (j *job) end(atOnce bool) error {
	defer j.kill()
	if atOnce {
		j.kill()
	}
	defer time.AfterFunc(patience, j.kill).Stop()
	for _, r := range j.ranks {
		if r.conn != nil {
			_ = r.conn.Close() // the launcher's status tells how the rank took it
		}
	}
	if err := <-j.exit; err != nil && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("%s: %w", j.library.name, err)
	}
	return nil
}

// order has every rank run a task. It returns the slowest rank's nanoseconds, and the operations done.
func (j *job) order(mode string, t task, runs int) (elapsed, operations float64, err error) {
	defer time.AfterFunc(patience, j.kill).Stop()
	failed := func(err error) error { return fmt.Errorf("%s did not finish %s: %w", j.library.name, t, err) }
	for _, r := range j.ranks {
		if _, err := fmt.Fprintln(r.conn, mode, t.name, t.argument, runs); err != nil {
			return 0, 0, failed(err)
		}
	}
	for _, r := range j.ranks {
		var nanoseconds, count float64
		if _, err := fmt.Fscanln(r.replies, &nanoseconds, &count); err != nil {
			return 0, 0, failed(err)
		}
		elapsed, operations = max(elapsed, nanoseconds), max(operations, count)
	}
	return elapsed, operations, nil
}

// takeTurn returns the nanoseconds of one operation. A task's first turn also checks it in full.
func (j *job) takeTurn(t task, turn time.Duration) (float64, error) {
	if faulty := j.library.faulty; faulty != nil && faulty.MatchString(t.name) {
		return math.Inf(1), nil
	}
	runs, known := j.runs[t]
	if !known {
		if _, _, err := j.order("check", t, 1); err != nil {
			return 0, err
		}
		runs = 1
	}
	for {
		elapsed, operations, err := j.order("time", t, runs)
		if err != nil {
			return 0, err
		}
		filled := elapsed / float64(turn)
		runs = max(1, int(float64(runs)/max(filled, 0.02)))
		if filled > 0.2 {
			j.runs[t] = runs
			return elapsed / operations, nil
		}
	}
}

// memory adds up a line of /proc/PID/smaps_rollup over the ranks, in bytes.
func (j *job) memory(field string) (total float64, err error) {
	for _, r := range j.ranks {
		bytes, err := procField(fmt.Sprintf("/proc/%d/smaps_rollup", r.pid), field)
		if err != nil {
			return 0, err
		}
		total += bytes
	}
	return total, nil
}

// procField returns the bytes on a line of one of Linux's files about memory.
func procField(path, field string) (float64, error) {
	_, text, _ := strings.Cut(topology.System(path), "\n"+field+":")
	var kibibytes float64
	if _, err := fmt.Sscan(text, &kibibytes); err != nil {
		return 0, fmt.Errorf("%s has no %s", path, field)
	}
	return kibibytes * kib, nil
}
