package rules

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var forUsers = regexp.MustCompile(`^gompi/(mpi|mpi/mpitest|mpi/cluster|examples/.*)$`)

func TestEveryInternalPackageSaysWhatItIs(t *testing.T) {
	const promise = "It is internal to gompi, and may change in any release."
	for line := range strings.Lines(runGo(t, "list", "-f", "{{.ImportPath}} {{.Dir}}", "./...")) {
		name, folder, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if forUsers.MatchString(name) {
			continue
		}
		path := folder + "/doc.go"
		if text, err := os.ReadFile(path); err != nil {
			t.Error(err)
		} else if description, _, found := strings.Cut(string(text), promise); !found || strings.Trim(description, "/ \n") == "" {
			t.Errorf("%s must describe the package, and then say %q", path, promise)
		}
	}
}
