package stdio

import (
	"bytes"
	"os"
	"sync"
)

// A chunk is a piece of standard input in a list that several ranks read, each at its own pace. The
// fastest makes the list grow, and the collector takes what the slowest has passed.
type chunk struct {
	data []byte
	next func() *chunk // nil at the end of the input
}

func newChunk(data, buffer []byte) *chunk {
	return &chunk{data, sync.OnceValue(func() *chunk {
		n, _ := os.Stdin.Read(buffer)
		if n == 0 {
			return nil
		}
		return newChunk(bytes.Clone(buffer[:n]), buffer)
	})}
}

func (r *Router) openInput(s Source) (*os.File, error) {
	switch {
	case s.Job > 0 || !r.AllRead && !r.Readers.Has(s.Rank):
		return os.Open(os.DevNull)
	case !r.AllRead && len(r.Readers) == 1:
		return os.Stdin, nil
	}
	if r.input == nil {
		r.input = newChunk(nil, make([]byte, 64<<10))
	}
	first := r.input
	if s.Rank == s.Size-1 || !r.AllRead && s.Rank == r.Readers[len(r.Readers)-1] {
		r.input = nil
	}
	in, out, err := os.Pipe()
	if err == nil {
		go feed(out, first)
	}
	return in, err
}

func feed(out *os.File, c *chunk) {
	defer out.Close() //nolint:errcheck // a pipe has nothing to flush
	for ; c != nil; c = c.next() {
		if _, err := out.Write(c.data); err != nil {
			return
		}
	}
}
