package symbols

import (
	"debug/dwarf"
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gompi/diag"
)

// The DWARF operations and language codes that are used here.
const (
	opAddress      = 0x03
	opFramePointer = 0x56 // DW_OP_reg6, which is amd64's
	opFrameOffset  = 0x91
	opFrameAddress = 0x9c
)

var cLanguages = []int64{0x01, 0x02, 0x04, 0x0c, 0x19, 0x1a, 0x1d, 0x21, 0x2a, 0x2b, 0x2c}

// A variable is one of a C or C++ program that has a fixed place in memory. Fortran's are left out,
// since EQUIVALENCE and common blocks let a buffer span several.
type variable struct {
	name   string
	typ    dwarf.Type
	anchor anchor
	addr   int // from the anchor
}

// An anchor is what a variable's address is counted from.
type anchor int

const (
	nowhere anchor = iota
	moduleStart
	frameAddress
	framePointer
)

// at returns the variable with its address in a running frame, and reports whether that is known.
func (v variable) at(f diag.FrameState) (variable, bool) {
	base := [...]int{moduleStart: f.Bias, frameAddress: f.Base, framePointer: f.FramePointer}[v.anchor]
	v.addr += base
	return v, v.anchor == moduleStart || v.addr >= f.StackPointer && v.addr < f.Base
}

// cUnitAt returns the unit that holds an address, or nil unless that is written in C or C++.
func (d *debugInfo) cUnitAt(pc uint64) *dwarf.Entry {
	for _, u := range d.units {
		if language, _ := u.entry.Val(dwarf.AttrLanguage).(int64); covers(u.ranges, pc) && slices.Contains(cLanguages, language) {
			return u.entry
		}
	}
	return nil
}

// staticsOf returns the variables of a unit that have a fixed address, whatever their scope.
func (d *debugInfo) staticsOf(unit *dwarf.Entry) (variables []variable) {
	entries := d.Reader()
	for entries.Seek(unit.Offset); ; {
		entry, _ := entries.Next()
		if entry == nil || entry.Tag == unit.Tag && entry.Offset != unit.Offset {
			return variables
		}
		if entry.Tag == dwarf.TagVariable {
			variables = d.appendVariable(variables, entry, moduleStart)
		}
	}
}

// localsAt returns the variables on the stack that are in scope at an address.
func (d *debugInfo) localsAt(unit *dwarf.Entry, pc uint64) (variables []variable) {
	entries, frame := d.Reader(), nowhere
	entries.Seek(unit.Offset)
	for depth, first := 0, true; first || depth > 0; first = false {
		entry, _ := entries.Next()
		switch {
		case entry == nil:
			return variables
		case entry.Tag == 0:
			depth--
		case entry.Tag == dwarf.TagVariable || entry.Tag == dwarf.TagFormalParameter:
			variables = d.appendVariable(variables, entry, frame)
		case !entry.Children:
		// An optimizer may merge the calls of several blocks, so the variables of all are candidates.
		case first || entry.Tag == dwarf.TagNamespace || entry.Tag == dwarf.TagLexDwarfBlock || d.isScopeOf(entry, pc):
			if depth++; entry.Tag == dwarf.TagSubprogram {
				base, _ := entry.Val(dwarf.AttrFrameBase).([]byte)
				frame = map[string]anchor{string([]byte{opFrameAddress}): frameAddress, string([]byte{opFramePointer}): framePointer}[string(base)]
			}
		default:
			entries.SkipChildren()
		}
	}
	return variables
}

func (d *debugInfo) isScopeOf(entry *dwarf.Entry, pc uint64) bool {
	ranges, _ := d.Ranges(entry)
	return covers(ranges, pc)
}

// addressOf reads the two simple forms of a location. It reports false for any other, and for another anchor's.
func addressOf(location []byte, from anchor) (addr int, ok bool) {
	switch {
	case from == moduleStart && len(location) == 9 && location[0] == opAddress:
		addr = int(binary.LittleEndian.Uint64(location[1:]))
		return addr, addr != 0 // which is what the linker gives a variable that it has dropped
	case from > moduleStart && len(location) > 1 && len(location) < 10 && location[0] == opFrameOffset:
		offset, n := binary.Uvarint(location[1:])
		spare := 64 - 7*max(n, 1) // the sign is the top bit of the last 7-bit digit
		return int(offset) << spare >> spare, n == len(location)-1
	}
	return 0, false
}

func (d *debugInfo) appendVariable(variables []variable, entry *dwarf.Entry, from anchor) []variable {
	location, _ := entry.Val(dwarf.AttrLocation).([]byte)
	addr, ok := addressOf(location, from)
	if !ok {
		return variables
	}
	v := variable{anchor: from, addr: addr}
	// An inlined copy refers to its definition for its name and type, and that may refer to a declaration.
	for _, link := range []dwarf.Attr{dwarf.AttrAbstractOrigin, dwarf.AttrSpecification, 0} {
		if offset, ok := entry.Val(dwarf.AttrType).(dwarf.Offset); ok && v.typ == nil {
			v.typ, _ = d.Type(offset)
		}
		if name, ok := entry.Val(dwarf.AttrName).(string); ok {
			v.name = name
		}
		if offset, ok := entry.Val(link).(dwarf.Offset); ok {
			entries := d.Reader()
			entries.Seek(offset)
			if linked, _ := entries.Next(); linked != nil {
				entry = linked
			}
		}
	}
	if v.typ == nil {
		return variables
	}
	return append(variables, v)
}

var identifier = regexp.MustCompile(`\w+`)

// wordsOfStatement returns the words of the statement that starts on a line, or none if the source is not here.
func wordsOfStatement(unit *dwarf.Entry, frame diag.Frame) []string {
	const mostLines = 16
	if folder, _ := unit.Val(dwarf.AttrCompDir).(string); !filepath.IsAbs(frame.File) {
		frame.File = filepath.Join(folder, frame.File)
	}
	if about, err := os.Stat(frame.File); err != nil || !about.Mode().IsRegular() {
		return nil
	}
	source, _ := os.ReadFile(frame.File)
	lines := strings.SplitAfter(string(source), "\n")
	first := min(max(frame.Line-1, 0), len(lines))
	statement, _, _ := strings.Cut(strings.Join(lines[first:min(first+mostLines, len(lines))], ""), ";")
	return identifier.FindAllString(statement, -1)
}
