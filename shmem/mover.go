package shmem

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem/procmem"
	"gompi/shmem/topology"
)

// The services of capi/c/adopt.c, in its order.
const (
	serviceAllocate = iota
	serviceFree
	serviceTable
	serviceStart
	serviceMove
	serviceGiveBack
	serviceIsAlone
	serviceUnmap
)

// The flags of serviceMove.
const (
	fromFile = 1 << iota
	onlyIfAlone
)

const (
	// hugePage is also the most that is moved at a time, which bounds the extra memory that
	// adoption needs.
	hugePage = 2 << 20
	// maxUnasked is the most data that is copied to adopt a window, which may never repay the copy.
	maxUnasked = 256 << 20
)

// A libcMover is the mover in a C program. It adopts only memory whose mappings the program changes
// through libc, since C has hooked those calls.
type libcMover struct {
	space            *Space
	started, hooked  bool
	gaveBack         bool
	variables        span   // the main program's static data
	room             int    // the most memory to adopt, since a fork must copy it all
	hugePages, nodes bool   // the machine has huge pages; it has several NUMA nodes
	advised          []span // memory to which the program has given advice that adoption would lose
	advice           uint32 // the table's count of madvise calls, when advised was read
}

// EnableAdoption lets Share and Lend adopt memory of the program's, where the process allows it.
func (s *Space) EnableAdoption() {
	if !s.sharing || s.segment.Members() == 1 {
		return
	}
	if t := mem.Addr(door.Adoption(serviceTable, door.Words{})); t != 0 {
		s.table, s.mover, s.began = mem.At[table](t), &libcMover{space: s}, Now()
	}
}

// Malloc returns memory from the program's malloc, or 0. A block of half a page or more gets whole
// pages to itself, which can be adopted whatever other threads do.
func (s *Space) Malloc(size, alignment int) mem.Addr {
	paged := s.table != nil && size >= mem.PageSize/2 && size <= maxBlock
	if paged {
		size, alignment = mem.RoundUp(size, mem.PageSize), max(alignment, mem.PageSize)
	}
	addr := mem.Addr(door.Adoption(serviceAllocate, door.Words{uintptr(max(size, 1)), uintptr(alignment)}))
	if paged && addr != 0 {
		s.have(span{Start: addr, End: addr.Add(size)}, atOnce)
	}
	return addr
}

// FreeMalloced is the program's free. The size is what Malloc was asked for, or 0 if it is not known.
func (s *Space) FreeMalloced(addr mem.Addr, size int) {
	door.Adoption(serviceFree, door.Words{uintptr(addr), uintptr(size)})
}

// start runs at the first adoption, so a program that needs none is never patched.
func (m *libcMover) start() {
	s := m.space
	m.started = true
	if s.segment.extend(int(s.base)+1<<baseShift) != 0 {
		return
	}
	if m.hooked = door.Adoption(serviceStart, door.Words{uintptr(s.segment.FD()), uintptr(s.base), uintptr(mem.Of(&m.variables))}) != 0; !m.hooked {
		return
	}
	mem.Monitor(m)
	m.room = topology.Memory(topology.System) / (2 * s.segment.Members())
	m.hugePages = !strings.Contains(topology.System("/sys/kernel/mm/transparent_hugepage/enabled"), "[never]")
	m.nodes = topology.System("/sys/devices/system/node/has_memory") != "0"
	m.advice, m.advised = s.table.advice.Load(), procmem.Advised()
}

// Munmap sends the library's own unmappings through the hooks too, in case some of its data looked
// like a header of malloc's and was adopted.
func (*libcMover) Munmap(a mem.Addr, size int) {
	door.Adoption(serviceUnmap, door.Words{uintptr(a), uintptr(size)})
}

// DontNeed does nothing; it completes the interface of mem.Monitor.
func (*libcMover) DontNeed(mem.Addr, int) {}

func (m *libcMover) move(pages span, alone bool) bool {
	t := m.space.table
	if m.started && !m.hooked || limit(unix.RLIMIT_FSIZE) != unlimited ||
		alone && (door.Adoption(serviceIsAlone, door.Words{}) == 0 || hasMuchData(pages)) {
		return false
	}
	maps := procmem.ReadMaps()
	if maps.MayBeWatched() {
		return false
	}
	if !m.started {
		m.start()
	}
	if missing, _ := t.missing(pages); !m.hooked || t.total()+missing > m.room || !m.isOrdinary(pages, maps) {
		return false
	}
	pagemap, err := descriptor.Open(procmem.Pagemap, unix.O_RDONLY)
	if err != nil {
		return false
	}
	defer unix.Close(pagemap) //nolint:errcheck // nothing was written
	for gap, _ := t.gap(pages); gap.Size() > 0; gap, _ = t.gap(pages) {
		gap.End = min(gap.End, gap.Start&^(hugePage-1)+hugePage)
		if pages.Start = gap.End; !m.movePiece(gap, maps.Cover(gap), alone, pagemap) {
			return false
		}
	}
	return true
}

// isOrdinary reports whether the pages are the program's static data or malloc's, with their
// original protection and policy.
func (m *libcMover) isOrdinary(pages span, maps procmem.Maps) bool {
	if advice := m.space.table.advice.Load(); advice != m.advice {
		m.advice, m.advised = advice, procmem.Advised()
	}
	cover, variables, inHeap := maps.Cover(pages), m.variables.Contains(pages), true
	for _, mapping := range cover {
		if m.isAdopted(mapping) {
			continue
		}
		if !mapping.IsPrivateData() || !mapping.IsAnonymous() && !variables ||
			slices.ContainsFunc(m.advised, mapping.Overlaps) || procmem.HasPolicy(mapping.Start) {
			return false
		}
		inHeap = inHeap && mapping.Name == "[heap]"
	}
	return len(cover) > 0 && (variables || inHeap || procmem.IsMallocs(pages, maps.Widen(pages, func(near procmem.Mapping) bool {
		return near.IsAnonymous() && near.IsPrivateData() || m.isAdopted(near)
	})))
}

func (m *libcMover) isAdopted(mapping procmem.Mapping) bool {
	return strings.HasSuffix(mapping.Permissions, "s") && Location(mapping.Offset) == m.space.base+Location(mapping.Start)
}

func (m *libcMover) movePiece(piece span, cover procmem.Maps, alone bool, pagemap int) bool {
	flags := uintptr(0)
	if alone {
		flags = onlyIfAlone
	}
	if slices.ContainsFunc(cover, func(mapping procmem.Mapping) bool { return !mapping.IsAnonymous() }) {
		flags |= fromFile
	}
	m.place(piece)
	moved := door.Adoption(serviceMove, door.Words{uintptr(piece.Start), uintptr(piece.End), flags, uintptr(pagemap)})
	if moved*mem.PageSize == piece.Size() { // otherwise these would allocate the untouched pages
		if piece.Size() < hugePage || !m.hugePages || advise(piece.Start, hugePage, unix.MADV_COLLAPSE) != 0 {
			_ = advise(piece.Start, piece.Size(), unix.MADV_POPULATE_READ)
		}
	}
	return moved >= 0
}

// place sets the NUMA policy of the file's pages to the node that the piece is on now.
func (m *libcMover) place(piece span) {
	if !m.nodes || procmem.HasPolicy(0) {
		return
	}
	node := procmem.NodeOf(piece.Start.Add(piece.Size() / 2))
	if node < 0 {
		node = m.space.node
	}
	if block, errno := m.space.segment.Map(int(m.space.base)+int(piece.Start), piece.Size()); errno == 0 {
		block.Prefer(0, block.Size, node)
		block.Unmap()
	}
}

// giveBack leaves the pages adopted if a device may have pinned them meanwhile.
func (m *libcMover) giveBack() {
	if !m.gaveBack && !procmem.ReadMaps().MayBeWatched() {
		door.Adoption(serviceGiveBack, door.Words{})
	}
	m.gaveBack = true
}

// hasMuchData reports whether more than maxUnasked bytes of the pages are in memory.
func hasMuchData(pages span) bool {
	if pages.Size() <= maxUnasked {
		return false
	}
	bytes, resident := 0, make([]byte, maxUnasked/mem.PageSize)
	for ; pages.Start < pages.End && bytes <= maxUnasked; pages.Start += maxUnasked {
		clear(resident)
		procmem.Resident(span{Start: pages.Start, End: min(pages.End, pages.Start+maxUnasked)}, resident)
		for _, page := range resident {
			bytes += int(page&1) * mem.PageSize
		}
	}
	return bytes > maxUnasked
}
