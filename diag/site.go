package diag

import (
	"fmt"
	"path/filepath"
)

// A Site is a place in the program from which MPI was called. Its File is empty if that is unknown.
type Site struct {
	File   string // the executable or shared library
	Offset int    // of the call instruction's last byte, as addr2line takes it
	Symbol string // the function, if the dynamic linker knows it
}

// A Namer puts a site that is known into words.
type Namer func(Site) string

// Plain names a site without reading its file.
func Plain(s Site) string {
	place := fmt.Sprintf("%s+%#x", filepath.Base(s.File), s.Offset)
	if s.Symbol == "" {
		return place
	}
	return s.Symbol + " (" + place + ")"
}

// in returns the words that follow a call's name to say where it was made.
func (name Namer) in(s Site) string {
	if s.File == "" {
		return ""
	}
	return ", in " + name(s)
}
