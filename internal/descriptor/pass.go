package descriptor

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
)

// Send writes a few bytes and a descriptor to a Unix socket that has room for them.
func Send(socket int, data []byte, number int) error {
	// All of a user's descriptors that are on their way count against the sender's limit on open files.
	const patience = 5 * time.Second
	for start := time.Now(); ; door.Pause(time.Millisecond) {
		err := unix.Sendmsg(socket, data, unix.UnixRights(number), nil, unix.MSG_NOSIGNAL|unix.MSG_DONTWAIT)
		if !errors.Is(err, unix.ETOOMANYREFS) {
			return err
		} else if time.Since(start) > patience {
			return Explain(unix.EMFILE)
		}
	}
}

// Receive reads from a Unix socket. number is the descriptor that came with the bytes, or 0.
func Receive(socket int, data []byte) (n, number int, err error) {
	defer Reserve()()
	control := make([]byte, unix.CmsgSpace(4))
	n, controlled, flags, _, err := unix.Recvmsg(socket, data, control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return 0, 0, err
	}
	if flags&unix.MSG_CTRUNC != 0 {
		return 0, 0, unix.EMFILE
	}
	if messages, _ := unix.ParseSocketControlMessage(control[:controlled]); len(messages) == 1 {
		if numbers, _ := unix.ParseUnixRights(&messages[0]); len(numbers) == 1 {
			number = numbers[0]
		}
	}
	return n, number, nil
}
