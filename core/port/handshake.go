package port

import (
	"errors"
	"io"
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/comm"
	"gompi/core/p2p"
	"gompi/internal/mem"
)

// Each leader sends a greeting and its members' addresses, then one byte that says whether it can
// reach the other's. A caller that has given up sends no such byte, so either both sides connect or
// neither does.

// magic changes with the handshake.
const magic = 0x676f6d7069_700002

// maxMembers bounds what a greeting may announce.
const maxMembers = 1 << 20

type greeting struct {
	magic   uint64
	fresh   p2p.Context
	members uint64
}

// Two that both speak first must have introductions that fit in the socket's buffer.
const speakFirst, listenFirst = true, false

var (
	errStranger   = errors.New("it does not speak the protocol of this release of gompi")
	errOutOfReach = errors.New("the two jobs can share neither memory nor a network; " +
		"run them as one user on one host, or with GOMPI_NETWORK=1 and the same FI_PROVIDER")
)

// A line is a connected socket.
type line struct {
	waiter
	fd int
}

func (l *line) handshake(mine comm.Introduction, speaksFirst bool) (theirs comm.Introduction, err error) {
	if speaksFirst {
		err = l.introduce(mine)
	}
	if err == nil {
		theirs, err = l.meet()
	}
	if err == nil && !speaksFirst {
		err = l.introduce(mine)
	}
	if err != nil {
		return theirs, err
	}
	l.deadline = time.Time{} // the other side is there, and will count on our answer
	l.messages.ForgetDeparted()
	var here, there [1]byte
	if l.reaches(theirs.Members) {
		here[0] = 1
	}
	if err = l.write(here[:]); err == nil {
		err = l.read(there[:])
	}
	if err == nil && here[0]&there[0] != 1 {
		err = errOutOfReach
	}
	return theirs, err
}

// reaches tries one member on each host.
func (l *line) reaches(members []p2p.Address) bool {
	tried := map[uint64]bool{}
	for _, a := range members {
		if !tried[a.Host] && l.messages.Reaches(a) != nil {
			return false
		}
		tried[a.Host] = true
	}
	return true
}

func (l *line) introduce(mine comm.Introduction) error {
	text := append([]byte(nil), mem.View(&greeting{magic, mine.Fresh, uint64(len(mine.Members))})...)
	for i := range mine.Members {
		text = append(text, mem.View(&mine.Members[i])...)
	}
	return l.write(text)
}

func (l *line) meet() (theirs comm.Introduction, err error) {
	var g greeting
	if err := l.read(mem.View(&g.magic)); err != nil {
		return theirs, err
	}
	if g.magic != magic {
		return theirs, errStranger
	}
	if err := l.read(mem.View(&g)[len(mem.View(&g.magic)):]); err != nil {
		return theirs, err
	}
	if g.members < 1 || g.members > maxMembers {
		return theirs, errStranger
	}
	theirs = comm.Introduction{Fresh: g.fresh, Members: make([]p2p.Address, g.members)}
	for i := 0; i < len(theirs.Members) && err == nil; i++ {
		err = l.read(mem.View(&theirs.Members[i]))
	}
	return theirs, err
}

func (l *line) write(data []byte) error {
	return l.transfer(data, unix.POLLOUT, func(rest []byte) (int, error) {
		return unix.SendmsgN(l.fd, rest, nil, nil, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL)
	})
}

func (l *line) read(data []byte) error {
	return l.transfer(data, unix.POLLIN, func(rest []byte) (int, error) {
		n, _, err := unix.Recvfrom(l.fd, rest, unix.MSG_DONTWAIT)
		return n, err
	})
}

// transfer moves all of data, and returns a transient error only when the deadline has passed.
func (l *line) transfer(data []byte, event int16, move func([]byte) (int, error)) error {
	for len(data) > 0 {
		switch n, err := move(data); {
		case n > 0:
			data = data[n:]
		case err == nil:
			return io.ErrUnexpectedEOF
		case !transient(err) || !l.wait(l.fd, event):
			return err
		}
	}
	return nil
}
