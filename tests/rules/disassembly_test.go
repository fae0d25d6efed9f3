//go:build amd64

package rules

import (
	"debug/elf"
	"debug/gosym"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"gompi/tests/harness"
)

// A program is the Go code of a library or of a position-independent executable.
type program struct {
	text      []byte
	textStart uint64
	// symbols has more than one entry for a name if several functions share it.
	symbols map[string][]elf.Symbol
	nameAt  map[uint64]string
	lines   *gosym.Table
	// methods lists, for an interface such as request.Operation, the functions that its values can
	// call, such as gompi/core/p2p.(*Transfer).Start.
	methods map[string][]string
}

// A function is what its machine code does with the stack.
type function struct {
	frame int // in bytes, with the return address
	calls []call
}

type call struct {
	pc     uint64
	target string // empty for an indirect call
}

func load(t *testing.T, path string) *program {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := elf.Open(path)
	must(err)
	defer func() { must(file.Close()) }()
	text := file.Section(".text")
	p := &program{textStart: text.Addr, symbols: map[string][]elf.Symbol{}, nameAt: map[uint64]string{}}
	p.text, err = text.Data()
	must(err)
	symbols, err := file.Symbols()
	must(err)
	var types elf.Symbol
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
			p.symbols[symbol.Name] = append(p.symbols[symbol.Name], symbol)
			p.nameAt[symbol.Value] = symbol.Name
		} else if symbol.Name == "runtime.types" {
			types = symbol
		}
	}
	p.methods, err = interfaceMethods(file, types, p.nameAt)
	must(err)
	lines, err := file.Section(".gopclntab").Data()
	must(err)
	p.lines, err = gosym.NewTable(nil, gosym.NewLineTable(lines, p.symbols["runtime.text"][0].Value))
	must(err)
	return p
}

// disassemble returns the frame and the calls of the functions that have a name.
func (p *program) disassemble(name string) (f function) {
	const wordSize = 8
	for _, symbol := range p.symbols[name] {
		frame, end := 2*wordSize, symbol.Value+symbol.Size // the return address and the frame pointer
		for pc := symbol.Value; pc < end; {
			instruction, _ := x86asm.Decode(p.text[pc-p.textStart:end-p.textStart], 64)
			next := pc + uint64(max(instruction.Len, 1))
			distance, direct := instruction.Args[0].(x86asm.Rel)
			target := next + uint64(distance)
			switch op := instruction.Op; {
			case op == x86asm.CALL && !direct: // an indirect JMP is a switch's jump table
				f.calls = append(f.calls, call{pc, ""})
			case op == x86asm.CALL, op == x86asm.JMP && direct && (target < symbol.Value || target >= end):
				f.calls = append(f.calls, call{pc, p.nameOf(target)})
			case (op == x86asm.SUB || op == x86asm.ADD) && instruction.Args[0] == x86asm.RSP:
				size, _ := instruction.Args[1].(x86asm.Imm)
				frame = max(frame, 2*wordSize+int(max(size, -size)))
			}
			pc = next
		}
		f.frame = max(f.frame, frame)
	}
	return f
}

func (p *program) nameOf(address uint64) string {
	if name, ok := p.nameAt[address]; ok {
		return name
	}
	return "0x" + strconv.FormatUint(address, 16)
}

// matching returns the names of the functions that match a pattern, in order.
func (p *program) matching(pattern *regexp.Regexp) (names []string) {
	for name := range p.symbols {
		if pattern.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// source returns the place and, within this module, the text of the line that holds a call.
func (p *program) source(c call) (place, text string) {
	file, number, _ := p.lines.PCToLine(c.pc)
	file = strings.TrimPrefix(file, "gompi/")
	content, _ := os.ReadFile(filepath.Join(harness.Root, file))
	if lines := strings.Split(string(content), "\n"); number > 0 && number <= len(lines) {
		text = lines[number-1]
	}
	return file + ":" + strconv.Itoa(number), text
}
