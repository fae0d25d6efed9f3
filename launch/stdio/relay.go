package stdio

import (
	"bytes"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// promptDelay is how long the start of a line waits for its end before it is shown as a prompt.
const promptDelay = 50 * time.Millisecond

// A relay copies one stream of one rank, a whole line at a time, from a pipe to its files.
type relay struct {
	router *Router
	source Source
	stream int
	in     *os.File
	outs   []*os.File
}

func (r *relay) interrupt() { _ = r.in.SetReadDeadline(time.Now()) } // it may have ended

func (r *relay) run() {
	defer closeOwn(append(r.outs, r.in)...)
	buffer := make([]byte, 0, 64<<10)
	for !r.router.finished.Load() {
		n, err := r.in.Read(buffer[len(buffer):cap(buffer)])
		held := len(buffer)
		buffer = buffer[:held+n]
		ready := bytes.LastIndexByte(buffer, '\n') + 1
		if err != nil && !r.router.finished.Load() || ready == 0 && len(buffer) == cap(buffer) {
			ready = len(buffer)
		}
		r.write(buffer[:ready])
		buffer = buffer[:copy(buffer, buffer[ready:])]
		if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		if len(buffer) == 0 {
			_ = r.in.SetReadDeadline(time.Time{})
		} else if held == 0 || ready > 0 {
			_ = r.in.SetReadDeadline(time.Now().Add(promptDelay))
		}
	}
	r.write(append(buffer, r.unread()...))
}

// unread returns what is in the pipe now.
func (r *relay) unread() []byte {
	fd := int(r.in.Fd())
	size, _ := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	text := make([]byte, size)
	n, _ := unix.Read(fd, text)
	return text[:max(n, 0)]
}

func (r *relay) write(text []byte) {
	if len(text) == 0 {
		return
	}
	router := r.router
	tag := router.tag().expand(r.source, r.stream)
	router.mutex.Lock()
	defer router.mutex.Unlock()
	for _, out := range r.outs {
		var tagged []byte
		writer := router.midLine[out.Name()]
		if writer != nil && writer != r && tag != "" {
			tagged = append(tagged, '\n')
		}
		for line := range bytes.Lines(text) {
			if writer != r {
				tagged = append(tagged, tag...)
			}
			tagged, writer = append(tagged, line...), nil
		}
		if text[len(text)-1] != '\n' {
			writer = r
		}
		router.midLine[out.Name()] = writer
		if _, err := out.Write(tagged); err != nil && router.fault == nil {
			router.fault = err
		}
	}
}
