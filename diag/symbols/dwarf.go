package symbols

import (
	"cmp"
	"debug/dwarf"
	"slices"

	"gompi/diag"
)

// debugInfo is a module's DWARF, with the addresses of each compilation unit.
type debugInfo struct {
	*dwarf.Data
	units []unit
}

type unit struct {
	entry  *dwarf.Entry
	ranges [][2]uint64
}

func indexDebugInfo(data *dwarf.Data) *debugInfo {
	d := &debugInfo{Data: data}
	for entries := data.Reader(); ; entries.SkipChildren() {
		entry, _ := entries.Next()
		if entry == nil {
			return d
		}
		ranges, _ := data.Ranges(entry)
		d.units = append(d.units, unit{entry, ranges})
	}
}

func covers(ranges [][2]uint64, pc uint64) bool {
	return slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= pc && pc < r[1] })
}

// framesAt returns the function that holds an address, after those that are inlined there, or nil.
// symbol is that function's name in the symbol table.
func (d *debugInfo) framesAt(pc uint64, symbol string) (frames []diag.Frame) {
	i := slices.IndexFunc(d.units, func(u unit) bool { return covers(u.ranges, pc) })
	if i < 0 {
		return nil
	}
	var line dwarf.LineEntry
	lines, _ := d.LineReader(d.units[i].entry)
	if lines == nil || !seek(lines, pc, &line) || line.File == nil {
		return nil
	}
	frame := diag.Frame{File: line.File.Name, Line: line.Line}
	for _, function := range slices.Backward(d.functionsAt(d.units[i].entry, pc)) {
		frame.Function = d.nameOf(function)
		if function.Tag == dwarf.TagSubprogram {
			break
		}
		frames = append(frames, frame)
		file, _ := function.Val(dwarf.AttrCallFile).(int64)
		callLine, _ := function.Val(dwarf.AttrCallLine).(int64)
		frame = diag.Frame{File: "?", Line: int(callLine)}
		if files := lines.Files(); uint64(file) < uint64(len(files)) && files[file] != nil {
			frame.File = files[file].Name
		}
	}
	// DWARF gives a C++ function with internal linkage no qualified name.
	if name := demangled(symbol); name != symbol || frame.Function == "" {
		frame.Function = name
	}
	return append(frames, frame)
}

// seek is LineReader.SeekPC without its demand that sequences ascend, which those of an optimized
// program do not.
func seek(lines *dwarf.LineReader, pc uint64, found *dwarf.LineEntry) bool {
	found.EndSequence = true
	for next := (dwarf.LineEntry{}); lines.Next(&next) == nil; *found = next {
		if !found.EndSequence && found.Address <= pc && pc < next.Address {
			return true
		}
	}
	return false
}

// functionsAt returns the functions of a unit that hold an address, the outermost first.
func (d *debugInfo) functionsAt(unit *dwarf.Entry, pc uint64) (functions []*dwarf.Entry) {
	entries := d.Reader()
	entries.Seek(unit.Offset)
	for {
		entry, _ := entries.Next()
		if entry == nil || entry.Tag == unit.Tag && entry.Offset != unit.Offset {
			return functions
		}
		if entry.Tag == dwarf.TagSubprogram || entry.Tag == dwarf.TagInlinedSubroutine {
			if ranges, _ := d.Ranges(entry); covers(ranges, pc) {
				functions = append(functions, entry)
			}
		}
	}
}

// nameOf follows an inlined copy to its definition, and that to its declaration.
func (d *debugInfo) nameOf(entry *dwarf.Entry) (name string) {
	const longestChain = 4
	for range longestChain {
		if symbol, _ := entry.Val(dwarf.AttrLinkageName).(string); demangled(symbol) != symbol {
			return demangled(symbol)
		}
		plain, _ := entry.Val(dwarf.AttrName).(string)
		name = cmp.Or(name, plain)
		offset, ok := cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		if !ok {
			break
		}
		entries := d.Reader()
		entries.Seek(offset)
		if entry, _ = entries.Next(); entry == nil {
			break
		}
	}
	return name
}
