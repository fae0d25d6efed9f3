package diagnosis

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// marks maps "@name" to the file and line of the comment that holds it.
var marks = map[string]string{}

// TestMain builds the programs, and puts them on the path.
func TestMain(m *testing.M) {
	programs, err := os.MkdirTemp("", "diagnosis")
	must(err)
	must(os.Setenv("PATH", programs+":"+os.Getenv("PATH")))
	must(flag.Set("test.parallel", "12")) // the jobs mostly sleep
	sources, _ := filepath.Glob("testdata/*.*")
	for _, source := range sources {
		name := filepath.Base(source)
		if program, inC := strings.CutSuffix(name, ".c"); inC {
			must(harness.CompileTo(filepath.Join(programs, program), "mpicc", source, "-O2", "-pthread"))
		}
		text, err := os.ReadFile(source)
		must(err)
		for i, line := range strings.Split(string(text), "\n") {
			if _, mark, found := strings.Cut(line, "/* @"); found {
				marks["@"+strings.TrimSuffix(mark, " */")] = fmt.Sprintf("%s:%d", name, i+1)
			}
		}
	}
	must(harness.CompileTo(filepath.Join(programs, "hang-plain"), "mpicc", "testdata/hang.c", "-g0", "-pthread"))
	m.Run()
	must(os.RemoveAll(programs))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// caller starts the line of each frame of a stack but the innermost.
const caller = "      called from "

type scenario struct {
	script string
	status int
	// output is all of it. In it, @name is a marked line, and * is any text within a line.
	// If it names no caller, the lines of callers are ignored.
	output string
}

func play(t *testing.T, scenarios map[string]scenario) {
	t.Parallel()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := regexp.MustCompile(`@\w+`).ReplaceAllStringFunc(s.output, func(mark string) string { return marks[mark] })
			pattern := strings.ReplaceAll(regexp.QuoteMeta(want), `\*`, ".*")
			if !strings.Contains(want, caller) {
				const callers = "(?:\n" + caller + ".*)*"
				pattern = "(?:" + caller + ".*\n)*" + strings.ReplaceAll(pattern, "\n", callers+"\n") + callers
			}
			harness.Expect(t, s.status, pattern, acrossHosts(s.script))
		})
	}
}

var hosts = flag.String("hosts", "", "run each job of mpiexec on these hosts; see tests/cluster/run")

// acrossHosts adapts a script to the flag -hosts. Under another launcher rank 0 ends the job, and adds a line
// to say so. Hydra may add a banner.
func acrossHosts(script string) string {
	if *hosts == "" || !strings.Contains(script, "mpiexec ") {
		return script
	}
	return "{\n" + strings.ReplaceAll(script, "mpiexec ", "mpiexec --host "+*hosts+" ") +
		"\n} 2>&1 | sed -E '/^gompi: rank 0: (ending the job|exiting with status)|^(=|$|.proxy:|YOUR APPLICATION|This typically|Please see the FAQ)/d'; exit ${PIPESTATUS[0]}"
}
