package shmem

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
)

// A Handover passes the segment's descriptor to the other members, under a launcher that cannot. It
// is a Unix socket in the abstract namespace, which leaves no file behind. Anyone on the host can
// reach such a socket, so each end checks that the other belongs to the same user.
type Handover struct{ fd int }

func handoverAddress(job uint64) *unix.SockaddrUnix {
	return &unix.SockaddrUnix{Name: fmt.Sprintf("@gompi-%016x", job)}
}

// Listen opens a job's handover. The others may call Fetch from then on.
func Listen(job uint64) (*Handover, error) {
	fd, err := descriptor.Socket(unix.SOCK_STREAM)
	if err != nil {
		return nil, fmt.Errorf("opening a Unix socket: %w", err)
	}
	if err := errors.Join(unix.Bind(fd, handoverAddress(job)), unix.Listen(fd, MaxMembers)); err != nil {
		return nil, errors.Join(fmt.Errorf("listening on a Unix socket: %w", err), unix.Close(fd))
	}
	return &Handover{fd}, nil
}

// Serve returns when every other member has fetched the segment.
func (h *Handover) Serve(s *Segment) error {
	for waiting := s.Members() - 1; waiting > 0; {
		conn, err := descriptor.Accept(h.fd)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return fmt.Errorf("accepting a rank's connection: %w", err)
		}
		if SameUser(conn) {
			err = descriptor.Send(conn, []byte{0}, s.FD())
			waiting--
		}
		if err := errors.Join(err, unix.Close(conn)); err != nil {
			return fmt.Errorf("handing over shared memory: %w", err)
		}
	}
	return nil
}

// Close ends the handover.
func (h *Handover) Close() error { return unix.Close(h.fd) }

// Fetch gets a job's segment from the member that listens for it.
func Fetch(job uint64) (*Segment, error) {
	conn, err := descriptor.Socket(unix.SOCK_STREAM)
	if err != nil {
		return nil, fmt.Errorf("opening a Unix socket: %w", err)
	}
	fd, err := receiveDescriptor(conn, job)
	if err := errors.Join(err, unix.Close(conn)); err != nil {
		return nil, fmt.Errorf("fetching shared memory from this host's first rank: %w", err)
	}
	return Open(fd)
}

func receiveDescriptor(conn int, job uint64) (int, error) {
	switch err := uninterrupted(func() error { return unix.Connect(conn, handoverAddress(job)) }); {
	case errors.Is(err, unix.ECONNREFUSED):
		return 0, fmt.Errorf("%w; unless it has died, it is in another network namespace: start the job with gompi's mpiexec, "+
			"or put a host's ranks in one namespace, as docker run --network=host does", err)
	case err != nil:
		return 0, err
	case !SameUser(conn):
		return 0, errors.New("it belongs to another user")
	}
	var fd int
	err := uninterrupted(func() (err error) {
		_, fd, err = descriptor.Receive(conn, make([]byte, 1))
		return err
	})
	if err == nil && fd == 0 {
		err = errors.New("it sent none")
	}
	return fd, descriptor.Explain(err)
}

// SameUser reports whether the other end of a Unix socket belongs to the same user as this process.
func SameUser(conn int) bool {
	peer, err := unix.GetsockoptUcred(conn, unix.SOL_SOCKET, unix.SO_PEERCRED)
	return err == nil && int(peer.Uid) == os.Geteuid()
}

// uninterrupted repeats a call that one of the program's signal handlers cut short.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
