package rules

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// libfabric's memory monitor would miss these calls, and its providers would send the old pages' data.
func TestOnlyPackageMemTakesPagesAway(t *testing.T) {
	forbid(t, `(unix|syscall)\.(SYS_MUNMAP|Munmap\w*|MADV_(DONTNEED|FREE|REMOVE))\b`, "mem.Unmap and mem.Forget")
}

// The program may close the poller's descriptors.
func TestNothingStartsTheRuntimesPoller(t *testing.T) {
	forbid(t, `\b(os\.(Open|OpenFile|Create\w*|ReadFile|WriteFile|Pipe)|time\.(Sleep|After\w*|New\w+|Tick))\(`, "package descriptor and door.Pause")
}

// forbid looks through the sources of the library, but for package mem.
func forbid(t *testing.T, pattern, instead string) {
	t.Helper()
	forbidden := regexp.MustCompile(pattern)
	const files = `{{if not .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	for line := range strings.Lines(runGo(t, "list", "-deps", "-f", files, "./capi")) {
		path := strings.TrimSpace(line)
		if path == "" || strings.Contains(path, "/internal/mem/") || strings.Contains(path, "golang.org/x/sys") {
			continue
		}
		if source, err := os.ReadFile(path); err != nil {
			t.Error(err)
		} else if call := forbidden.Find(source); call != nil {
			t.Errorf("%s uses %s; see %s", path, call, instead)
		}
	}
}
