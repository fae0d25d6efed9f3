package port

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/internal/descriptor"
	"gompi/internal/inet"
	"gompi/internal/mem"
	"gompi/shmem"
)

// secretTime is how long a caller from the network has to give the port's secret, and so how long a
// stranger can hold up an accept.
const secretTime = 5 * time.Second

var errOtherUser = errors.New("it belongs to another user")

// A place is what a port's name says: a Unix socket, or a TCP one if it has an IP address.
type place struct {
	secret uint64
	ip     string
	number uint16
}

func (p place) String() string {
	if p.ip == "" {
		return fmt.Sprintf("gompi-port-%016x", p.secret)
	}
	return fmt.Sprintf("gompi-port-%016x-%x-%d", p.secret, p.ip, p.number)
}

func parse(name string) (p place, valid bool) {
	_, _ = fmt.Sscanf(name, "gompi-port-%x-%x-%d", &p.secret, &p.ip, &p.number) // the comparison judges the result
	return p, p.String() == name && (len(p.ip) == 0 || len(p.ip) == 4 || len(p.ip) == 16)
}

// IPOf returns the IP address in a port's name, or "" if it is no port for other hosts.
func IPOf(name string) string {
	if p, valid := parse(name); valid {
		return p.ip
	}
	return ""
}

func (p place) address() unix.Sockaddr {
	if p.ip == "" {
		return abstract(p.String())
	}
	return inet.Address(p.ip, p.number)
}

func (p place) socket() (int, error) {
	if p.ip == "" {
		return newSocket(unix.SOCK_STREAM)
	}
	fd, err := descriptor.New(func() (int, error) {
		return unix.Socket(inet.Family(p.ip), unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	})
	if err != nil {
		return 0, errs.New(errs.Other, "opening a TCP socket: %s", err.Error())
	}
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1) // without it the handshake is only slower
	return fd, nil
}

// dial connects a line to the port. It returns a transient error only when the deadline has passed.
func (p place) dial(l *line) error {
	err := unix.Connect(l.fd, p.address())
	for transient(err) && l.wait(-1, 0) { // a Unix socket's queue is full
		err = unix.Connect(l.fd, p.address())
	}
	switch {
	case p.ip != "" && (err == nil || errors.Is(err, unix.EINPROGRESS)):
		return l.write(mem.View(&p.secret)) // which waits for the connection
	case err == nil && !shmem.SameUser(l.fd):
		return errOtherUser
	}
	return err
}

// admits reports whether the caller on a line may use the port.
func (p place) admits(l *line) bool {
	if p.ip == "" {
		return shmem.SameUser(l.fd)
	}
	var secret uint64
	return l.read(mem.View(&secret)) == nil && secret == p.secret
}
