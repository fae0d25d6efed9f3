package rules

import (
	"os"
	"strings"
	"testing"
)

func TestEveryPackageSaysWhatItIs(t *testing.T) {
	const promise = "Like every Go package of gompi, it is internal and may change in any release."
	for folder := range strings.Lines(runGo(t, "list", "-f", "{{.Dir}}", "./...")) {
		path := strings.TrimSuffix(folder, "\n") + "/doc.go"
		if text, err := os.ReadFile(path); err != nil {
			t.Error(err)
		} else if description, _, found := strings.Cut(string(text), promise); !found || strings.Trim(description, "/ \n") == "" {
			t.Errorf("%s must describe the package, and then say %q", path, promise)
		}
	}
}
