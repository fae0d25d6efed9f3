package procmem

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// IsMallocs reports whether glibc's malloc has mapped the pages of s, for one large block or for a
// thread's arena. around is the run of anonymous memory in which they lie. It reads malloc's
// headers, which are not a public interface. If they change, or other data look like them, the
// answer is wrong but nothing faults.
func IsMallocs(s, around Span) bool {
	defer descriptor.Reserve()()
	var p peeker
	if unix.Pipe2(p.pipe[:], unix.O_CLOEXEC|unix.O_NONBLOCK) != nil {
		return false
	}
	defer p.close()
	return p.inArena(s, around) || p.inBlock(s, around)
}

// inArena looks for glibc's heap_info, which starts an arena's heap: the arena's address, the
// previous heap, and the size in use.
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

// A search for a chunk's header looks at batch pages at a time, and gives up after maxBatches, since
// the program may have mapped terabytes itself.
const batch, maxBatches = 256, 1024

// inBlock looks for a chunk of malloc's that has its own mapping and holds s. The kernel merges
// neighbouring mappings, so their bounds do not tell where a chunk starts. It searches back from s,
// and then follows the chunks from the start of around.
func (p *peeker) inBlock(s, around Span) bool {
	left := Span{around.Start, s.Start.Add(mem.PageSize)}
	for i := 0; i < 2*maxBatches && left.Start < left.End; i++ {
		pages, size := left, min(batch*mem.PageSize, left.Size())
		if i < maxBatches {
			pages.Start = left.End.Add(-size)
			left.End = pages.Start
		} else {
			pages.End = left.Start.Add(size)
			left.Start = pages.End
		}
		for _, chunk := range p.chunksFrom(pages, around.End) {
			if chunk.Contains(s) {
				return true
			}
			if i >= maxBatches {
				left.Start = max(left.Start, chunk.End)
			}
		}
	}
	return false
}

// chunksFrom returns the mapped chunks that start in a batch of pages and end by the limit. The header of
// one is a zero, and then its size and a flag.
func (p *peeker) chunksFrom(pages Span, limit mem.Addr) (chunks []Span) {
	const isMapped = 2
	var resident [batch]byte
	if !Resident(pages, resident[:]) {
		return nil
	}
	p.heads = p.heads[:0]
	for i := range pages.Size() / mem.PageSize {
		if resident[i]&1 != 0 {
			p.heads = append(p.heads, mem.Bytes(pages.Start.Add(i*mem.PageSize), 16))
		}
	}
	words := p.peek(p.heads)
	for i := range len(words) / 2 {
		start, size := mem.Of(&p.heads[i][0]), words[2*i+1]-isMapped
		if words[2*i] == 0 && size%uint64(mem.PageSize) == 0 && size <= uint64(limit-start) {
			chunks = append(chunks, Span{start, start.Add(int(size))})
		}
	}
	return chunks
}

// A peeker reads memory that another thread may unmap at any time. It sends it through a pipe, so a
// bad address is an error and not a fault.
type peeker struct {
	pipe  [2]int
	bytes [4096]byte // what every pipe has room for
	words []uint64
	heads [][]byte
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
