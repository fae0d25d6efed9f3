package golang

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// block returns the first block of code in a page that holds some text.
func block(t *testing.T, page, holding string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(harness.Root, page))
	for _, code := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		if strings.Contains(code[1], holding) {
			return code[1]
		}
	}
	t.Fatalf("%s has no code with %q (%v)", page, holding, err)
	return ""
}

// install follows the manual in a new module, and returns the folder that has its programs and mpiexec.
func install(t *testing.T) string {
	t.Helper()
	harness.DependOnSources(t)
	module := t.TempDir()
	script := exec.CommandContext(t.Context(), "bash", "-ec", `
		cp -r "$1"/examples/go/* "$1"/tests/golang/testdata/faults .
		mkdir readme && printf %s "$2" >readme/main.go
		`+strings.ReplaceAll(block(t, "docs/go.md", "go mod edit"), "/path/to/gompi", `"$1"`)+`
		go install ./...`, "bash", harness.Root, block(t, "README.md", "mpi.Run"))
	script.Dir, script.Env = module, append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+module+"/bin", "GOFLAGS=-trimpath -buildvcs=false")
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return module + "/bin"
}

func TestProgramsOfAnotherModule(t *testing.T) {
	bin := install(t)
	const more = `(?s:.*)`
	for name, c := range map[string]struct {
		script string
		status int
		output string
	}{
		"examples":   {`for p in hello tiles reduction halo counter; do $p && mpiexec -n 4 $p && mpiexec -n 6 $p || exit; done`, 0, "hello from rank 0 of 1\n" + more},
		"readme":     {`mpiexec -n 3 readme | sort`, 0, "(rank [0-2] of 3: the sum is 3\n){3}"},
		"with C":     {`mpiexec -n 2 faults mixed : -n 2 "$2"`, 0, "10 from C and Go"},
		"error":      {`mpiexec -n 2 faults error`, 1, "gompi: rank 1: no input\n" + more},
		"deadlock":   {`mpiexec -n 2 faults deadlock`, 123, `mpiexec: deadlock.*\n  rank 0: mpi.Recv from rank 1 .*, in main.deadlock \(main.go:\d+\)` + more},
		"slow timer": {`mpiexec -n 2 faults timer`, 0, ""},
		"check":      {`mpiexec --check -n 2 faults types`, 1, `mpiexec: error: the datatypes do not match\n  rank 0: mpi.Send .*main.types \(main.go:\d+\)` + more},
		"profile":    {`mpiexec --profile -n 2 halo`, 0, more + `mpi\.\w+ .*main.go:\d+` + more},
		"dead rank":  {`mpiexec --with-ft ulfm -n 4 faults death`, 0, "mpiexec: rank 2 .* the job goes on\n3 ranks go on|3 ranks go on\nmpiexec: rank 2 .*"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			part := ""
			if name == "with C" {
				part = harness.Compile(t, "mpicc", "testdata/part.c")
			}
			harness.Expect(t, c.status, c.output, "PATH=$1:$PATH; "+c.script, bin, part)
		})
	}
}
