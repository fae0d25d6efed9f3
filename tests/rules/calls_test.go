package rules

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// libfabric's memory monitor would miss these calls, and its providers would send the old pages' data.
func TestOnlyPackageMemTakesPagesAway(t *testing.T) {
	forbid(t, `(unix|syscall)\.(SYS_MUNMAP|Munmap\w*|MADV_(DONTNEED|FREE|REMOVE))\b`, "/internal/mem/", "mem.Unmap and mem.Forget")
}

// These calls may take a standard descriptor, or start the runtime's poller, whose own the program may close.
func TestOnlyPackageDescriptorOpensFiles(t *testing.T) {
	forbid(t, `\b(unix\.(Open|MemfdCreate|Accept4?)|os\.(Open|OpenFile|Create\w*|ReadFile|WriteFile|Pipe)|time\.(Sleep|After\w*|New\w+|Tick))\(`,
		"/internal/descriptor/", "package descriptor and door.Pause")
}

// forbid looks through the sources of the library, but for one package.
func forbid(t *testing.T, pattern, except, instead string) {
	t.Helper()
	forbidden := regexp.MustCompile(pattern)
	const files = `{{if not .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	for line := range strings.Lines(runGo(t, "list", "-deps", "-f", files, "./capi")) {
		path := strings.TrimSpace(line)
		if path == "" || strings.Contains(path, except) || strings.Contains(path, "golang.org/x/sys") {
			continue
		}
		if source, err := os.ReadFile(path); err != nil {
			t.Error(err)
		} else if call := forbidden.Find(source); call != nil {
			t.Errorf("%s uses %s; see %s", path, call, instead)
		}
	}
}
