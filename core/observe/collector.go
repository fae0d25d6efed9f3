package observe

import (
	"encoding/binary"
	"errors"
	"strconv"

	"golang.org/x/sys/unix"

	"gompi/core/session"
	"gompi/diag"
	"gompi/internal/descriptor"
)

// A collector is rank 0's socket to the process that does with reports what mpiexec would. That is a process
// of its own, since reading debug information and writing pages take code that no rank should load.
// diag.CollectorName describes the protocol.
type collector struct{ socket *descriptor.Held }

// startCollector returns nil if it fails, and has then said why.
func startCollector(rank *session.Rank) *collector {
	socket, pid, err := session.StartHelper(diag.CollectorName, strconv.Itoa(rank.Messages.JobSize()), strconv.FormatInt(int64(rank.Began), 10))
	if err != nil {
		printLines([]string{"cannot start " + diag.CollectorName + ": " + err.Error()})
		return nil
	}
	// That process only starts the real one, which is thus no child that the program might wait for.
	session.Reap(pid)
	c := &collector{descriptor.Hold(socket)}
	if c.answer() != 0 {
		_ = c.socket.Close() // nothing was written
		return nil
	}
	return c
}

// answer returns the collector's next byte, or 1 if it has failed.
func (c *collector) answer() int {
	answer := []byte{1}
	for _, err := unix.Read(c.socket.Number(), answer); errors.Is(err, unix.EINTR); {
		_, err = unix.Read(c.socket.Number(), answer)
	}
	return int(answer[0])
}

// give reports whether the collector has dealt with a report.
func (c *collector) give(r *diag.Relayed) bool {
	record := diag.Encode(r)
	for rest := append(binary.NativeEndian.AppendUint64(nil, uint64(len(record))), record...); len(rest) > 0; {
		n, err := unix.SendmsgN(c.socket.Number(), rest, nil, nil, unix.MSG_NOSIGNAL)
		if rest = rest[max(n, 0):]; err != nil && !errors.Is(err, unix.EINTR) {
			return false
		}
	}
	return c.answer() == 0
}

// finish has the collector write its results, and returns the exit status that they call for.
func (c *collector) finish() int {
	_ = unix.Shutdown(c.socket.Number(), unix.SHUT_WR) // if that fails, so does the answer
	return c.answer()
}
