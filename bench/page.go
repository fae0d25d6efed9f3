package main

import (
	"bytes"
	"os"
	"regexp"
)

// marked matches a stretch of a Markdown page that holds a part's output, and captures the part's name.
var marked = regexp.MustCompile(`(?s)<!-- bench ([a-z-]+) -->.*?<!-- end -->`)

// markedParts returns the names of the parts that a page has a place for.
func markedParts(page string) (names []string, err error) {
	text, err := os.ReadFile(page)
	for _, match := range marked.FindAllSubmatch(text, -1) {
		names = append(names, string(match[1]))
	}
	return names, err
}

// rewrite puts a part's output in its place on a page.
func rewrite(page, name string, output []byte) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	opening := []byte("<!-- bench " + name + " -->")
	return os.WriteFile(page, marked.ReplaceAllFunc(text, func(old []byte) []byte {
		if !bytes.HasPrefix(old, opening) {
			return old
		}
		return bytes.Join([][]byte{opening, bytes.TrimSpace(output), []byte("<!-- end -->")}, []byte("\n\n"))
	}), 0o666)
}
