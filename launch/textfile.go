package launch

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// readLines calls use with each line of a file that holds more than a # comment, and names the line
// in the error that it returns.
func readLines(path string, use func(line string) error) error {
	text, err := readSmallFile(path)
	if err != nil {
		return err
	}
	if strings.Contains(text, "\x00") {
		return fmt.Errorf("%s is not plain text; save it as UTF-8", path)
	}
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text)) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := use(line); err != nil {
			return fmt.Errorf("%s, line %d: %w", path, number, err)
		}
	}
	return nil
}

func readSmallFile(path string) (string, error) {
	const limit = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if len(text) > limit {
		return "", fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	return string(text), err
}

// joinedFields splits a line at spaces, except those beside one of the joiners: "a = 1 b" has two fields.
func joinedFields(line, joiners string) []string {
	var joined strings.Builder
	joins := true
	for word := range strings.FieldsSeq(line) {
		if !joins && !strings.Contains(joiners, word[:1]) {
			joined.WriteByte(' ')
		}
		joined.WriteString(word)
		joins = strings.Contains(joiners, word[len(word)-1:])
	}
	return strings.Fields(joined.String())
}
