package shmem

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
	"gompi/shmem/procmem"
)

// magic changes with the layout, so that jobs of different releases refuse each other.
const magic = 0x676f6d7069_000005

type segmentHeader struct {
	magic          uint64
	job            uint64
	members        int64
	heapEnd        atomic.Int64
	geometry       Geometry
	oversubscribed bool
	_              [mem.CacheLine - 45]byte

	liveness
	_ [mem.CacheLine - 16]byte
}

// A Segment is a job's shared memory on this host, as one process has it mapped.
type Segment struct {
	file          *descriptor.Held
	base          mem.Addr
	size          int // of the first mapping, which ends where the heap begins
	header        *segmentHeader
	cards         []Card
	controlBlocks int // the offset of the first
	prepared      int // the offset of a small job's rings
	pairs         pairs
}

// NewJob returns a number that tells a job from all others.
func NewJob() uint64 { return rand.Uint64() }

// Create makes the segment of a job whose members on this host have these cards.
func Create(job uint64, cards []Card, g Geometry) (*Segment, error) {
	fd, err := descriptor.Memory("gompi")
	if err != nil {
		return nil, fmt.Errorf("creating shared memory: %w", err)
	}
	return CreateIn(fd, job, cards, g)
}

// CreateIn is Create in an empty memfd. It owns the descriptor, even if it fails.
func CreateIn(fd int, job uint64, cards []Card, g Geometry) (*Segment, error) {
	if len(cards) > MaxMembers {
		return nil, errors.Join(fmt.Errorf("%d ranks on one host; the limit is %d", len(cards), MaxMembers), unix.Close(fd))
	}
	g = g.fitting(len(cards))
	s := layOut(fd, len(cards), g)
	if errno := s.extend(s.size); errno != 0 {
		return nil, errors.Join(fmt.Errorf("sizing %d KiB of shared memory: %w%s", s.size>>10, errno, remedy(errno)), s.file.Close())
	}
	if err := s.mapAll(len(cards)); err != nil {
		return nil, err
	}
	s.header.magic, s.header.job, s.header.members, s.header.geometry = magic, job, int64(len(cards)), g
	s.header.oversubscribed = oversubscribed(cards)
	s.header.heapEnd.Store(int64(s.size))
	copy(s.cards, cards)
	for member := range cards {
		node := int(cards[member].Place.Memory)
		prefer(mem.Of(s.controlBlock(member)), controlBlockSize, node)
		for from := 0; from < len(cards) && len(cards) <= mostPrepared; from++ {
			prefer(s.ringBase(member, from), g.size(), node)
		}
	}
	return s, nil
}

// Open maps a segment that another process created. It owns the descriptor, even if it fails.
func Open(fd int) (*Segment, error) {
	page, errno := mem.MapFile(fd, 0, mem.PageSize)
	if errno != 0 {
		return nil, errors.Join(fmt.Errorf("mapping shared memory: %w%s", errno, remedy(errno)), unix.Close(fd))
	}
	defer mem.Unmap(page, mem.PageSize)
	h := mem.At[segmentHeader](page)
	if h.magic != magic {
		return nil, errors.Join(errors.New("the peer runs another release of gompi"), unix.Close(fd))
	}
	s := layOut(fd, int(h.members), h.geometry)
	if err := s.mapAll(int(h.members)); err != nil {
		return nil, err
	}
	return s, nil
}

var controlBlockSize = mem.RoundUp(mem.SizeOf[controlBlock](), mem.PageSize)

func layOut(fd, members int, g Geometry) *Segment {
	s := &Segment{file: descriptor.Hold(fd), pairs: pairs{mapped: map[int]Block{}}}
	s.controlBlocks = mem.RoundUp(mem.SizeOf[segmentHeader]()+members*mem.SizeOf[Card](), mem.PageSize)
	s.prepared = s.controlBlocks + members*controlBlockSize + mem.RoundUp(pairCount(members)*mem.SizeOf[atomic.Int64](), mem.PageSize)
	if s.size = s.prepared; members <= mostPrepared {
		s.size += pairCount(members) * 2 * g.size()
	}
	return s
}

func (s *Segment) mapAll(members int) error {
	base, errno := mem.MapFile(s.FD(), 0, s.size)
	if errno != 0 {
		err := fmt.Errorf("mapping %d MiB of shared memory: %w%s", s.size>>20, errno, remedy(errno))
		return errors.Join(err, s.file.Close())
	}
	leaveOutOfDumps(base, s.size)
	s.base, s.header = base, mem.At[segmentHeader](base)
	s.cards = mem.Slice[Card](base.Add(mem.SizeOf[segmentHeader]()), members)
	s.pairs.offsets = mem.Slice[atomic.Int64](base.Add(s.controlBlocks+members*controlBlockSize), pairCount(members))
	return nil
}

// leaveOutOfDumps keeps a core dump from touching, and so allocating, every page of a sparse
// mapping.
func leaveOutOfDumps(addr mem.Addr, size int) { _ = advise(addr, size, unix.MADV_DONTDUMP) }

// Close unmaps the segment. Blocks of its heap stay mapped until they are unmapped or freed.
func (s *Segment) Close() error {
	s.pairs.unmap()
	mem.Unmap(s.base, s.size)
	return s.file.Close()
}

// Destroy is Close that also unmaps every block, for a process that is all the members and lives on.
func (s *Segment) Destroy() error {
	maps := procmem.ReadMaps()
	if own := maps.Cover(procmem.Span{Start: s.base, End: s.base + 1}); own != nil {
		for _, m := range maps {
			if m.File == own[0].File {
				mem.Unmap(m.Start, m.Size())
			}
		}
		return s.file.Close()
	}
	return s.Close()
}

// FD returns the segment's descriptor, or -1 if the program has closed it. Ask before each use.
func (s *Segment) FD() int { return s.file.Number() }

// Job returns the number that tells this job from all others.
func (s *Segment) Job() uint64 { return s.header.job }

// Members returns how many of the job's processes are on this host.
func (s *Segment) Members() int { return len(s.cards) }

// Oversubscribed reports whether the members outnumber the CPUs that they may use between them.
func (s *Segment) Oversubscribed() bool { return s.header.oversubscribed }

// Throttled reports whether a CPU quota is too small for all members to run at once. They then
// count as oversubscribed too.
func (s *Segment) Throttled() bool { return throttled(s.cards) }

// Card returns a member's card.
func (s *Segment) Card(member int) *Card { return &s.cards[member] }

// WakeWord returns a member's wake-up word.
func (s *Segment) WakeWord(member int) *WakeWord { return &s.controlBlock(member).wakeWord }

func (s *Segment) controlBlock(member int) *controlBlock {
	return mem.At[controlBlock](s.base.Add(s.controlBlocks + member*controlBlockSize))
}
