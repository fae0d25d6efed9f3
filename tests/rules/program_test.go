package rules

import (
	"debug/elf"
	"debug/gosym"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gompi/tests/harness"
)

func runGo(t *testing.T, args ...string) string {
	t.Helper()
	harness.DependOnSources(t)
	command := exec.CommandContext(t.Context(), "go", args...)
	var complaints strings.Builder
	command.Dir, command.Stderr = harness.Root, &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return string(out)
}

// A program is the Go half of the library, disassembled.
type program struct {
	functions map[string]*function
	lines     *gosym.Table
	// implementers lists, for an interface such as request.Operation, the receivers that are
	// converted to it, such as gompi/core/p2p.(*Transfer).
	implementers map[string][]string
}

type function struct {
	frame int // bytes of stack
	calls []call
}

type call struct {
	pc     uint64
	target string // empty for an indirect call
}

// A JMP to a symbol is a tail call. One through a register is a switch's jump table.
var instruction = regexp.MustCompile(`\t0x([0-9a-f]+)\t+[0-9a-f]+\t+(?:(?:CALL|JMP) (.*)\(SB\)|(CALL) |SUBQ \$0x([0-9a-f]+), SP)`)

func disassemble(t *testing.T, buildFlags ...string) *program {
	t.Helper()
	library := filepath.Join(t.TempDir(), "library.so")
	build := []string{"build", "-trimpath", "-buildvcs=false", "-buildmode=c-shared", "-ldflags=-w", "-o", library}
	runGo(t, append(append(build, buildFlags...), "./capi")...)

	p := &program{functions: map[string]*function{}, implementers: map[string][]string{}}
	p.readTables(t, library)
	current := new(function)
	for line := range strings.Lines(runGo(t, "tool", "objdump", "-s", `^([^r]|r[^ue])`, library)) {
		if rest, ok := strings.CutPrefix(line, "TEXT "); ok {
			name, _, _ := strings.Cut(rest, "(SB)")
			if p.functions[name] == nil {
				p.functions[name] = new(function)
			}
			current = p.functions[name]
		} else if strings.Contains(line, "CALL") || strings.Contains(line, "(SB)") || strings.Contains(line, ", SP") {
			current.note(instruction.FindStringSubmatch(line))
		}
	}
	return p
}

func (f *function) note(parts []string) {
	if parts == nil {
		return
	}
	if frame, err := strconv.ParseInt(parts[4], 16, 64); err == nil {
		f.frame = max(f.frame, int(frame))
		return
	}
	pc, _ := strconv.ParseUint(parts[1], 16, 64)
	f.calls = append(f.calls, call{pc, parts[2]})
}

var itab = regexp.MustCompile(`^go:itab\.\*?(.*)\.(\w+),.*/(\w+\.\w+)$`)

// readTables reads the interface tables, and the line table: objdump names no file's directory.
func (p *program) readTables(t *testing.T, library string) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := elf.Open(library)
	must(err)
	defer func() { must(file.Close()) }()
	symbols, err := file.Symbols()
	must(err)
	var text uint64
	for _, symbol := range symbols {
		if symbol.Name == "runtime.text" {
			text = symbol.Value
		} else if parts := itab.FindStringSubmatch(symbol.Name); parts != nil {
			// An interface table always leads to the method with a pointer receiver.
			p.implementers[parts[3]] = append(p.implementers[parts[3]], parts[1]+".(*"+parts[2]+")")
		}
	}
	data, err := file.Section(".gopclntab").Data()
	must(err)
	p.lines, err = gosym.NewTable(nil, gosym.NewLineTable(data, text))
	must(err)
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
