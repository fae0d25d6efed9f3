package symbols

import (
	"bytes"
	"cmp"
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"gompi/diag"
)

// A module is an executable or a shared library. It lacks whatever could not be read.
type module struct {
	functions []elf.Symbol // by address
	debug     *debugInfo
	goLines   *gosym.Table
}

// readModule ignores a file that is not the one which the rank loaded, as after a rebuild or on
// another host, since its lines would mislead.
func readModule(path, buildID string) *module {
	m := new(module)
	m.read(path, buildID)
	if m.debug == nil && len(buildID) > 2 { // distributions' debug packages install here
		m.read("/usr/lib/debug/.build-id/"+buildID[:2]+"/"+buildID[2:]+".debug", buildID)
	}
	slices.SortStableFunc(m.functions, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	return m
}

func (m *module) read(path, buildID string) {
	file, err := elf.Open(path)
	if err != nil {
		return
	}
	defer file.Close() //nolint:errcheck // nothing was written
	if id, _ := hex.DecodeString(buildID); !bytes.HasSuffix(section(file, ".note.gnu.build-id"), id) {
		return
	}
	exported, _ := file.DynamicSymbols()
	all, _ := file.Symbols()
	m.functions = slices.DeleteFunc(slices.Concat(m.functions, exported, all), func(s elf.Symbol) bool {
		return elf.ST_TYPE(s.Info) != elf.STT_FUNC || s.Size == 0
	})
	if data, err := file.DWARF(); err == nil {
		m.debug = indexDebugInfo(data)
	} else {
		m.goLines = readGoLines(file)
	}
}

func section(file *elf.File, name string) (data []byte) {
	if s := file.Section(name); s != nil {
		data, _ = s.Data()
	}
	return data
}

// readGoLines reads the table that a Go program keeps even when it is stripped, as by go run.
func readGoLines(file *elf.File) *gosym.Table {
	// The address of Go's code is in the runtime's moduledata since Go 1.26, and was in the table's header.
	const inModuleData, inHeader = 176, 24
	lines := section(file, ".gopclntab")
	holder, at := section(file, ".go.module"), inModuleData
	if holder == nil {
		holder, at = lines, inHeader
	}
	if len(holder) < at+8 {
		return nil
	}
	table, _ := gosym.NewTable(nil, gosym.NewLineTable(lines, binary.LittleEndian.Uint64(holder[at:])))
	return table
}

// resolve returns at least one frame.
func (m *module) resolve(frame diag.Frame) []diag.Frame {
	pc := uint64(frame.Offset)
	frame.Function = cmp.Or(m.symbolAt(pc), frame.Function)
	if m.debug != nil {
		if frames := m.debug.framesAt(pc, frame.Function); frames != nil {
			return frames
		}
	}
	if m.goLines != nil {
		if file, line, function := m.goLines.PCToLine(pc); function != nil {
			return []diag.Frame{{Function: function.Name, File: file, Line: line}}
		}
		if frame.Function == "" {
			frame.Function = "_cgo_" // Unnamed C code in a stripped Go program is cgo's.
		}
	}
	frame.Function = demangled(frame.Function)
	return []diag.Frame{frame}
}

// symbolAt prefers, of several names for one function, the first that the module exports.
func (m *module) symbolAt(pc uint64) string {
	search := func(pc uint64) int {
		i, _ := slices.BinarySearchFunc(m.functions, pc, func(s elf.Symbol, pc uint64) int { return cmp.Compare(s.Value, pc) })
		return i
	}
	if after := search(pc + 1); after > 0 {
		if s := m.functions[search(m.functions[after-1].Value)]; pc-s.Value < s.Size {
			return s.Name
		}
	}
	return ""
}
