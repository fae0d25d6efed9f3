package diag

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// A Site is a place in the program: the innermost frames of a stack, without those of MPI itself.
// The empty Site is an unknown place.
//
// It is a string so that it can be compared, and copied without allocating. Each field of each Frame
// ends with a null, and numbers are decimal. capi/c/stack.c writes this form too.
type Site string

// A Frame is one function on a stack. For compiled code a rank gives the first three fields, which
// mean the same on any host that has the file. For Python and Go it gives the last three.
type Frame struct {
	Module   string // the path of the executable or shared library
	BuildID  string // the module's, in hexadecimal, if it has one
	Offset   int    // within the instruction, as addr2line takes it
	Function string
	File     string
	Line     int
}

// SiteOf makes a site of frames, of which the innermost comes first.
func SiteOf(frames []Frame) Site {
	var site []byte
	for _, f := range frames {
		for _, field := range []string{f.Module, f.BuildID, strconv.Itoa(f.Offset), f.Function, f.File, strconv.Itoa(f.Line)} {
			site = append(append(site, field...), 0)
		}
	}
	return Site(site)
}

// Frames undoes SiteOf.
func (s Site) Frames() (frames []Frame) {
	const perFrame = 6
	for fields := strings.Split(string(s), "\x00"); len(fields) > perFrame; fields = fields[perFrame:] {
		offset, _ := strconv.Atoi(fields[2])
		line, _ := strconv.Atoi(fields[5])
		frames = append(frames, Frame{fields[0], fields[1], offset, fields[3], fields[4], line})
	}
	return frames
}

// String gives the function, with its line if that is known and otherwise with its address.
func (f Frame) String() string {
	if f.File != "" {
		return fmt.Sprintf("%s (%s:%d)", cmp.Or(f.Function, "?"), filepath.Base(f.File), f.Line)
	}
	address := fmt.Sprintf("%s+%#x", filepath.Base(f.Module), f.Offset)
	if f.Function == "" {
		return address
	}
	return f.Function + " (" + address + ")"
}

// A Namer puts a site into words, with one string for each frame.
type Namer func(Site) []string

// Plain names a site without reading any file.
func Plain(s Site) (names []string) {
	for _, f := range s.Frames() {
		names = append(names, f.String())
	}
	return names
}

// WithStack returns the lines that say what happened and where: the text with the innermost frame, and
// then a line for each caller.
func WithStack(text string, frames []string) []string {
	lines := []string{text}
	for i, frame := range frames {
		if i == 0 {
			lines[0] += ", in " + frame
		} else {
			lines = append(lines, "      called from "+frame)
		}
	}
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return lines
}
