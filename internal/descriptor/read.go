package descriptor

import (
	"strings"

	"golang.org/x/sys/unix"
)

// ReadFile returns the text of a file under /proc or /sys, or "" if it cannot be read.
func ReadFile(path string) string {
	var text strings.Builder
	read(path, unix.Read, func(chunk []byte) {
		text.Grow(len(chunk)) // which doubles it, and so leaves less garbage than append
		text.Write(chunk)
	})
	return text.String()
}

// ReadDir returns the names in a directory, or none if it cannot be read.
func ReadDir(path string) (names []string) {
	read(path, unix.Getdents, func(chunk []byte) { _, _, names = unix.ParseDirent(chunk, -1, names) })
	return names
}

func read(path string, next func(int, []byte) (int, error), use func([]byte)) {
	number, err := Open(path, unix.O_RDONLY)
	if err != nil {
		return
	}
	defer unix.Close(number) //nolint:errcheck // nothing was written
	chunk := make([]byte, 1024)
	for n, _ := next(number, chunk); n > 0; n, _ = next(number, chunk) {
		use(chunk[:n])
	}
}
