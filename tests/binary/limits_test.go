package binary

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// A job either runs, or each process that fails says so in one line, of which some name the limit.
func TestALimitIsMetOrNamed(t *testing.T) {
	program := harness.Compile(t, "mpicc", "../../examples/hello.c")
	run(t, "", "chmod", "a+rx", filepath.Dir(program), filepath.Dir(filepath.Dir(program)))
	for _, limits := range []string{
		"-u 1", "-u 3", "-u 6", "-u 12", "-n 5", "-n 6", "-n 8", "-n 12", "-v 30000", "-v 80000", "-v 150000",
		"-d 5000", "-d 30000", "-d 45000", "-d 60000", "-f 1",
	} {
		t.Run(limits, func(t *testing.T) {
			t.Parallel()
			for _, command := range []string{`$limited "$1"`, `$limited mpiexec -n 2 "$1"`, `mpiexec -n 2 $limited "$1"`} {
				script := `printf 'ulimit $LIMITS && exec "$@"' >limit; export LIMITS=$2; limited="$3 bash ./limit"; ` + command
				output, err := harness.Shell(t, script, program, limits, withoutPrivileges(limits)).CombinedOutput()
				lines := regexp.MustCompile(`^((gompi|mpiexec): .*\n)+$`)
				if named := strings.Contains(string(output), "ulimit "+limits[:2]); err != nil && (!named || !lines.Match(output)) {
					t.Errorf("%s gave %v and\n%s", command, err, output)
				}
			}
		})
	}
}

// withoutPrivileges returns a prefix for a command. The limit on processes does not hold for root.
func withoutPrivileges(limits string) string {
	if flag, count, _ := strings.Cut(limits, " "); flag == "-u" && os.Geteuid() == 0 {
		return "setpriv --reuid=6543" + count + " --inh-caps=+dac_override --ambient-caps=+dac_override"
	}
	return ""
}

func TestJobsRunUnderLimits(t *testing.T) {
	program := harness.Compile(t, "mpicc", "testdata/surroundings.c")
	for _, limits := range []string{"-v 500000", "-v 180000", "-s 1048576 -v 4194304", "-s 128", "-d 100000", "-n 20"} {
		harness.Expect(t, 0, "a job of 2", `ulimit $2; mpiexec -n 2 "$1"`, program, limits)
	}
}

func TestSharedMemoryFollowsThePeersInUse(t *testing.T) {
	program := harness.Compile(t, "mpicc", "testdata/peers.c")
	harness.Expect(t, 0, passed, `ulimit -f 1048576; mpiexec -n 64 "$1" all`, program)
	harness.Expect(t, 0, passed, `ulimit -f 200000 -v 2097152; mpiexec -n 64 "$1" neighbours`, program)
	harness.Expect(t, 1, "(gompi: rank \\d+: cannot get .* raise `ulimit -f`\n|mpiexec: .*\n|.* failed, in .*\n| +called from .*\n)+", `ulimit -f 8000; mpiexec -n 12 "$1" all`, program)
}

func TestAProgramThatNeverCallsMPIPaysNothing(t *testing.T) {
	harness.Expect(t, 0, "Threads:\t1", `ulimit -v 30000; LD_PRELOAD=$1 grep Threads /proc/self/status`, harness.Built(t, "lib/libgompi.so"))
}
