package rules

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// libfabric's memory monitor would miss these calls, and its providers would send the old pages' data.
func TestOnlyPackageMemTakesPagesAway(t *testing.T) {
	forbidden := regexp.MustCompile(`(unix|syscall)\.(SYS_MUNMAP|Munmap\w*|MADV_(DONTNEED|FREE|REMOVE))\b`)
	const files = `{{if not .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	for line := range strings.Lines(runGo(t, "list", "-deps", "-f", files, "./capi")) {
		path := strings.TrimSpace(line)
		if path == "" || strings.Contains(path, "/internal/mem/") || strings.Contains(path, "golang.org/x/sys") {
			continue
		}
		if source, err := os.ReadFile(path); err != nil {
			t.Error(err)
		} else if call := forbidden.Find(source); call != nil {
			t.Errorf("%s uses %s; see mem.Unmap and mem.Forget", path, call)
		}
	}
}
