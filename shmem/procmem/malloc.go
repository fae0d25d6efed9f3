package procmem

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// IsMallocs reports whether glibc's malloc has mapped the pages of s, for one large block or for a
// thread's arena. They lie within anonymous memory that spans all of around. Its headers tell, which
// are no public interface: if they change, or other data look the same, only the answer is wrong.
func IsMallocs(s, around Span) bool {
	defer descriptor.Reserve()()
	var p peeker
	if unix.Pipe2(p.pipe[:], unix.O_CLOEXEC|unix.O_NONBLOCK) != nil {
		return false
	}
	defer p.close()
	return p.inArena(s, around) || p.inBlock(s, around)
}

// inArena looks for a heap_info: the arena's address, the previous heap, and the size in use.
func (p *peeker) inArena(s, around Span) bool {
	const heapSize = 64 << 20 // and its alignment
	heap := s.Start &^ (heapSize - 1)
	if heap < around.Start {
		return false
	}
	words := p.peek([][]byte{mem.Bytes(heap, 24)})
	if len(words) < 3 {
		return false
	}
	arena, previous, size := words[0], words[1], words[2]
	return arena > heapSize && arena%heapSize < 256 && previous%heapSize == 0 && size <= heapSize &&
		size%uint64(mem.PageSize) == 0 && s.End <= heap.Add(int(size))
}

// inBlock looks back for the page that starts a mapped chunk: a zero, and then its size and a flag.
// The kernel joins neighbouring mappings, so their bounds do not tell where that is.
func (p *peeker) inBlock(s, around Span) bool {
	const isMapped, batch = 2, 256
	var resident [batch]byte
	heads := make([][]byte, 0, batch)
	for end := s.Start.Add(mem.PageSize); end > around.Start; {
		start := end.Add(-min(batch*mem.PageSize, int(end-around.Start)))
		if !Resident(Span{start, end}, resident[:]) {
			return false
		}
		heads = heads[:0]
		for page := end; page > start; {
			if page = page.Add(-mem.PageSize); resident[int(page-start)/mem.PageSize]&1 != 0 {
				heads = append(heads, mem.Bytes(page, 16))
			}
		}
		words := p.peek(heads)
		for i := range len(words) / 2 {
			chunk, size := mem.Of(&heads[i][0]), words[2*i+1]-isMapped
			if words[2*i] == 0 && size%uint64(mem.PageSize) == 0 && size >= uint64(s.End-chunk) && size <= uint64(around.End-chunk) {
				return true
			}
		}
		end = start
	}
	return false
}

// A peeker reads memory that another thread may unmap at any time. It sends it through a pipe, so a
// bad address is an error and not a fault.
type peeker struct {
	pipe  [2]int
	bytes [4096]byte // what every pipe has room for
	words []uint64
}

// peek returns the words of the pieces, or of the first few.
func (p *peeker) peek(pieces [][]byte) []uint64 {
	p.words = p.words[:0]
	if n, _ := unix.Writev(p.pipe[1], pieces); n > 0 {
		n, _ = unix.Read(p.pipe[0], p.bytes[:])
		for i := 0; i+8 <= n; i += 8 {
			p.words = append(p.words, binary.NativeEndian.Uint64(p.bytes[i:]))
		}
	}
	return p.words
}

func (p *peeker) close() { _, _ = unix.Close(p.pipe[0]), unix.Close(p.pipe[1]) }
