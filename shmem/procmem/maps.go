package procmem

import (
	"slices"
	"strconv"
	"strings"

	"gompi/internal/descriptor"
	"gompi/internal/mem"
)

// A Span is the addresses from Start up to End.
type Span struct{ Start, End mem.Addr }

// Size returns the number of bytes.
func (s Span) Size() int { return int(s.End - s.Start) }

// Contains reports whether all of t lies in s.
func (s Span) Contains(t Span) bool { return s.Start <= t.Start && t.End <= s.End }

// Overlaps reports whether s and t share an address.
func (s Span) Overlaps(t Span) bool { return s.Start < t.End && t.Start < s.End }

// A Mapping is a line of the kernel's list.
type Mapping struct {
	Span
	Permissions string // such as "rw-p"
	Offset      uint64
	File        string // its device and inode
	Name        string // a path, a label such as "[heap]", or nothing
}

// Maps are the mappings of a process, in the order of their addresses.
type Maps []Mapping

// The main thread's directory is empty once that thread has ended.
const self = "/proc/thread-self/"

// Pagemap is the path of the file that says which pages have data.
const Pagemap = self + "pagemap"

// ReadMaps returns the mappings of this process.
func ReadMaps() Maps {
	text := descriptor.ReadFile(self + "maps")
	maps := make(Maps, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		if m, ok := parseMapping(line); ok {
			maps = append(maps, m)
		}
	}
	return maps
}

func parseMapping(line string) (m Mapping, ok bool) {
	var fields [5]string // the span, permissions, offset, device and inode
	for i := range fields {
		fields[i], line, _ = strings.Cut(line, " ")
	}
	from, to, _ := strings.Cut(fields[0], "-")
	var numbers [3]uint64
	for i, text := range [...]string{from, to, fields[2]} {
		var err error
		if numbers[i], err = strconv.ParseUint(text, 16, 64); err != nil {
			return m, false
		}
	}
	return Mapping{Span{mem.Addr(numbers[0]), mem.Addr(numbers[1])}, fields[1], numbers[2], fields[3] + " " + fields[4], strings.TrimSpace(line)}, true
}

// IsAnonymous reports whether the mapping is of no file, and has no label but one of malloc's.
func (m Mapping) IsAnonymous() bool {
	return m.Name == "" || m.Name == "[heap]" || strings.HasPrefix(m.Name, "[anon: glibc: malloc")
}

// IsPrivateData reports whether the mapping is private, and can be read and written but not run.
func (m Mapping) IsPrivateData() bool { return m.Permissions == "rw-p" }

// Cover returns the mappings that hold a span, or none if part of it is not mapped.
func (maps Maps) Cover(s Span) Maps {
	first := slices.IndexFunc(maps, func(m Mapping) bool { return m.Overlaps(s) })
	for i, at := first, s.Start; i >= 0 && i < len(maps) && maps[i].Start <= at; i++ {
		if at = maps[i].End; at >= s.End {
			return maps[first : i+1]
		}
	}
	return nil
}

// Widen extends a span, in both directions, over the adjoining mappings that suit.
func (maps Maps) Widen(s Span, suits func(Mapping) bool) Span {
	for _, m := range maps {
		if m.Start <= s.End && s.End < m.End && suits(m) {
			s.End = m.End
		}
	}
	for _, m := range slices.Backward(maps) {
		if m.Start < s.Start && s.Start <= m.End && suits(m) {
			s.Start = m.Start
		}
	}
	return s
}

// Advised returns the spans that are treated specially by fork or by a core dump. For this
// the kernel walks all page tables, which takes some milliseconds a GiB.
func Advised() (spans []Span) {
	var current Span
	for line := range strings.Lines(descriptor.ReadFile(self + "smaps")) {
		if flags, ok := strings.CutPrefix(line, "VmFlags:"); ok {
			if slices.ContainsFunc(strings.Fields(flags), isSpecial) {
				spans = append(spans, current)
			}
		} else if line[0] < 'A' || line[0] > 'Z' {
			m, _ := parseMapping(line)
			current = m.Span
		}
	}
	return spans
}

func isSpecial(flag string) bool {
	return flag == "dc" || flag == "wf" || flag == "dd"
}
