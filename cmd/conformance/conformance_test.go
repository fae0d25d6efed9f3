package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPlan(t *testing.T) {
	for _, c := range []struct {
		comment string
		options options
		want    string
	}{
		{"Plain: prose", options{modes: []mode{direct}}, "[-n 1 -n 2 -n 3 -n 8]"},
		{"ranks: 1 8", options{modes: defaultModes}, "[-n 1 -n 1 GOMPI_DIRECT=0 -n 8 -n 8 GOMPI_DIRECT=0 -n 8 GOMPI_HOSTS=3]"},
		{"ranks: 3+", options{modes: []mode{direct}}, "[-n 3 -n 8]"},
		{"ranks: 3+", options{modes: []mode{direct}, ranks: []int{2}}, "[-n 3]"},
		{"ranks: 6 4", options{modes: []mode{direct}, ranks: []int{2}}, "[-n 4]"},
		{"ranks: 1 2 8", options{modes: []mode{direct}, quick: true}, "[-n 2]"},
		{"ranks: 2+\n * once: it is large", options{modes: defaultModes}, "[-n 2]"},
		{"ranks: 2\n * env: GOMPI_HOSTS=1\n * env: A=b", options{modes: []mode{direct, hosts}},
			"[-n 2 GOMPI_HOSTS=1 -n 2 A=b -n 2 GOMPI_HOSTS=2 A=b]"},
	} {
		d, err := parseDirectives([]byte("/* " + c.comment + " */\n/* ranks: 99 */"))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, fmt.Sprint(plan(&program{directives: d}, &c.options))); diff != "" {
			t.Errorf("%q: %s", c.comment, diff)
		}
	}
}

func TestBadDirectives(t *testing.T) {
	for _, comment := range []string{"ranks: 0", "ranks: x+", "mpi: 4", "env: A", "exit: 0", "timeout: -1", "ranks: 2\n timout: 3"} {
		if _, err := parseDirectives([]byte("/* " + comment + " */")); err == nil {
			t.Errorf("%q was accepted", comment)
		}
	}
}

func FuzzDirectives(f *testing.F) {
	f.Add("/* ranks: 2+\n * mpi: 4.1\n * env: A=1\n * exit: failure\n * once: large */")
	f.Fuzz(func(t *testing.T, source string) {
		if d, err := parseDirectives([]byte(source)); err == nil && len(plan(&program{directives: d}, &options{modes: defaultModes})) == 0 {
			t.Error("no run was planned")
		}
	})
}

// In the pretended MPI 3.1 a program is the shell script after its first comment, and the launcher
// runs it once for each rank.
const (
	pretendedCompiler = `#!/bin/sh
case $1 in
-E) printf '#define MPI_VERSION 3\n#define MPI_SUBVERSION 1\n' ;;
-I*) echo "$2" >>"$0.log"; ! grep -q 'syntax error' "$2" && sed '1,/\*\//d' "$2" >"$4" ;;
esac`
	pretendedLauncher = `#!/bin/sh
for rank in $(seq "$2"); do rank=$rank sh "$3" || exit; done`
)

func pretend(t *testing.T, files map[string]string) (dir string, arguments []string) {
	t.Helper()
	dir = t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	files["mpicc"], files["mpiexec"] = pretendedCompiler, pretendedLauncher
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return dir, []string{"-dir", dir, "-mpicc", dir + "/mpicc", "-mpiexec", dir + "/mpiexec", "-ranks", "2"}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		directive, script, expected string
		passes                      bool
		says                        string
	}{
		{"", "echo checks passed", "", true, "1 passed, 0 failed"},
		{"", "[ $rank = 1 ] || echo checks passed", "", false, "only 1 of 2 ranks"},
		{"", "echo checks passed; exit 3", "", false, "exit status 3, want 0"},
		{"", "syntax error", "", false, "(compiling)"},
		{"exit: 3", "exit 3", "", true, "1 passed"},
		{"exit: failure", "true", "", false, "want a failure"},
		{"exit: failure", "echo 'FAILED a.c:1' >&2; exit 1", "", false, "a check failed"},
		{"exit: 1\noutput: bad tag", "echo bad rank >&2; exit 1", "", false, `lacks "bad tag"`},
		{"env: WORD=passed", "echo checks $WORD", "", true, "1 passed"},
		{"mpi: 4.0", "exit 1", "", true, "needs MPI 4.0; mpi.h declares 3.1"},
		{"needs: MPI_ABI_VERSION", "exit 1", "", true, "does not define MPI_ABI_VERSION"},
		{"needs: MPI_VERSION", "exit 1", "", false, "exit status 1"},
		{"timeout: 1", "exec sleep 100", "", false, "timed out after 1s"},
		{"", "echo $rank", "1\n2\n", true, "1 passed"},
		{"", "echo $rank", "1\n2\n3\n", false, `line 3 of the output is "", want "3\n"`},
	} {
		files := map[string]string{"check.h": "", "a.c": "/* " + c.directive + "\n*/\n" + c.script}
		if c.expected != "" {
			files["a.expected"] = c.expected
		}
		_, arguments := pretend(t, files)
		var out strings.Builder
		passed, err := conform(t.Context(), arguments, &out)
		if err != nil || passed != c.passes || !strings.Contains(out.String(), c.says) {
			t.Errorf("%q, %q: passed %v (%v), want %v and %q in:\n%s", c.directive, c.script, passed, err, c.passes, c.says, &out)
		}
	}
}

func TestOnlyAChangeRecompiles(t *testing.T) {
	dir, arguments := pretend(t, map[string]string{"a.c": "/*\n*/\n#include \"a.h\""})
	for _, c := range []struct {
		header   string
		compiles int
	}{{"one", 1}, {"one", 1}, {"two", 2}} {
		if err := os.WriteFile(filepath.Join(dir, "a.h"), []byte(c.header), 0o600); err != nil {
			t.Fatal(err)
		}
		if passed, err := conform(t.Context(), arguments, io.Discard); !passed {
			t.Fatalf("failed: %v", err)
		}
		log, _ := os.ReadFile(filepath.Join(dir, "mpicc.log"))
		if got := strings.Count(string(log), "\n"); got != c.compiles {
			t.Fatalf("compiled %d times, want %d", got, c.compiles)
		}
	}
}

func TestANameMustMatch(t *testing.T) {
	_, arguments := pretend(t, map[string]string{"a.c": ""})
	if _, err := conform(t.Context(), append(arguments, "a", "b"), io.Discard); err == nil || !strings.Contains(err.Error(), `"b"`) {
		t.Errorf("got %v, want a complaint about b", err)
	}
}
