package port

import (
	"errors"
	"math/rand/v2"
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/internal/descriptor"
	"gompi/internal/inet"
)

// An Office holds one process's open ports and published names.
type Office struct {
	messages *p2p.Endpoint
	ports    map[string]*descriptor.Held // the listening sockets
	names    map[string]publication
	records  map[string]string // see findRecords
}

// NewOffice returns an office that keeps a rank's messages moving while it waits.
func NewOffice(messages *p2p.Endpoint) *Office {
	return &Office{messages, map[string]*descriptor.Held{}, map[string]publication{}, nil}
}

// Open returns the name of a new port. It is at an IP address of this host, or with "" for this host alone.
func (o *Office) Open(ip string) (string, error) {
	p := place{secret: rand.Uint64(), ip: ip}
	fd, err := p.socket()
	if err != nil {
		return "", err
	}
	if err := errors.Join(unix.Bind(fd, p.address()), unix.Listen(fd, unix.SOMAXCONN)); err != nil {
		discard(fd)
		return "", errs.New(errs.Other, "opening a port: %s", err.Error())
	}
	_, p.number = inet.Local(fd)
	o.ports[p.String()] = descriptor.Hold(fd)
	return p.String(), nil
}

// Close closes a port. Those who wait to connect to it get an error.
func (o *Office) Close(name string) error {
	listener, open := o.ports[name]
	if !open {
		return errNotMine(name)
	}
	delete(o.ports, name)
	_ = listener.Close() // it has no output to lose
	return nil
}

// CloseAll closes every port and withdraws every name.
func (o *Office) CloseAll() {
	for name := range o.ports {
		_ = o.Close(name) // it is open
	}
	for _, p := range o.names {
		p.withdraw()
	}
	clear(o.names)
}

func errNotMine(name string) error {
	return errs.New(errs.Port, "%q is not an open port of this process; MPI_Open_port makes one", name)
}

// Accept waits for a leader to connect to a port, and swaps introductions with it. It passes over
// callers that it may not admit, that have given up, or that say something else. A timeout of 0 is none.
func (o *Office) Accept(name string, timeout time.Duration, mine comm.Introduction) (comm.Introduction, error) {
	for w := o.waiter(timeout); ; {
		listener, open := o.ports[name] // another thread may close it during a wait
		if !open {
			return comm.Introduction{}, errNotMine(name)
		}
		fd, err := descriptor.Accept(listener.Number())
		switch {
		case err == nil:
			theirs, err := o.answer(fd, name, mine)
			if discard(fd); err == nil {
				return theirs, nil
			}
		case transient(err) || errors.Is(err, unix.ECONNABORTED):
			if !w.wait(listener.Number(), unix.POLLIN) {
				return comm.Introduction{}, errs.New(errs.Port, "nobody connected within %s", timeout.String())
			}
		default:
			return comm.Introduction{}, errs.New(errs.Other, "accepting at %s: %s", name, err.Error())
		}
	}
}

func (o *Office) answer(fd int, name string, mine comm.Introduction) (comm.Introduction, error) {
	if p, _ := parse(name); !p.admits(&line{o.waiter(secretTime), fd}) {
		return comm.Introduction{}, unix.EACCES
	}
	return (&line{o.waiter(0), fd}).handshake(mine, listenFirst)
}

// Connect swaps introductions with the leader that accepts at a port. A timeout of 0 is none.
func (o *Office) Connect(name string, timeout time.Duration, mine comm.Introduction) (theirs comm.Introduction, err error) {
	p, valid := parse(name)
	if !valid {
		return theirs, errs.New(errs.Port, "%q is not the name of a port; MPI_Open_port gives one", name)
	}
	fd, err := p.socket()
	if err != nil {
		return theirs, err
	}
	defer discard(fd)
	l := line{o.waiter(timeout), fd}
	if err = p.dial(&l); errors.Is(err, errOtherUser) {
		return theirs, errs.New(errs.Port, "the port %s belongs to another user", name)
	}
	if err == nil {
		theirs, err = l.handshake(mine, speakFirst)
	}
	switch {
	case err == nil:
		return theirs, nil
	case transient(err):
		return theirs, errs.New(errs.Port, "nobody accepted at the port %s within %s; the info key timeout sets that limit", name, timeout.String())
	case errors.Is(err, errOutOfReach):
		return theirs, errs.New(errs.Port, "%s", err.Error())
	}
	if p.ip != "" {
		return theirs, errs.New(errs.Port, "the port %s is closed or out of reach (%s)", name, err.Error())
	}
	return theirs, errs.New(errs.Port, "the port %s is closed, or on another host, where it must be opened with GOMPI_NETWORK=1 (%s)", name, err.Error())
}

// Join swaps introductions over a connected socket of the program's, and leaves nothing in it. If
// messages cannot reach the other end, both learn so, and reached is false.
func (o *Office) Join(fd int, mine comm.Introduction) (theirs comm.Introduction, reached bool, err error) {
	kind, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	if _, err := unix.Getpeername(fd); err != nil || kind != unix.SOCK_STREAM {
		return theirs, false, errs.New(errs.Arg, "file descriptor %d is not a connected stream socket", fd)
	}
	switch theirs, err = (&line{o.waiter(0), fd}).handshake(mine, speakFirst); {
	case errors.Is(err, errOutOfReach):
		return theirs, false, nil
	case err != nil:
		return theirs, false, errs.New(errs.Other, "the other end of file descriptor %d did not join: %s", fd, err.Error())
	}
	return theirs, true, nil
}

func newSocket(kind int) (int, error) {
	fd, err := descriptor.Socket(kind | unix.SOCK_NONBLOCK)
	if err != nil {
		return 0, errs.New(errs.Other, "opening a Unix socket: %s", err.Error())
	}
	return fd, nil
}

func abstract(name string) unix.Sockaddr { return &unix.SockaddrUnix{Name: "@" + name} }

// discard closes a descriptor that has no buffered output to lose.
func discard(fd int) { _ = unix.Close(fd) }

func transient(err error) bool { return errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) }
