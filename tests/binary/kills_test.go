package binary

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gompi/tests/harness"
)

var (
	kills  = flag.Int("kills", 10, "how many jobs TestKillsAtRandomMoments kills")
	within = flag.Duration("within", harness.Patience, "how soon each of those jobs must be gone")
)

// A job is gone when its output has closed, for every process of it holds that open.
func TestKillsAtRandomMoments(t *testing.T) {
	const ranks, launcher = 4, 4
	program := harness.Compile(t, "mpicc", "../c/gompi/soak.c", "-O2", "-pthread")
	var slowest time.Duration
	for seed := range *kills {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		victim := random.IntN(ranks + 1)
		// Spread over every scale, so that start-up gets its share.
		delay := time.Duration(random.Int64N(int64(500*time.Millisecond) >> random.IntN(8)))

		var output bytes.Buffer
		job := harness.Shell(t, `exec mpiexec -n "$1" "$2" 1000 "$3"`, strconv.Itoa(ranks), program, strconv.Itoa(seed))
		job.Stdout, job.Stderr, job.WaitDelay = &output, &output, harness.Patience
		if err := job.Start(); err != nil {
			t.Fatal(err)
		}
		pid := awaitRank(t, job.Process.Pid, victim%ranks)
		verdict := fmt.Sprintf("mpiexec: rank %d (pid %d) was killed by SIGKILL", victim, pid)
		if victim == launcher {
			pid = job.Process.Pid
		}
		time.Sleep(delay)
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		killed := time.Now()
		err := job.Wait()
		took := time.Since(killed)
		slowest = max(slowest, took)

		files, _ := os.ReadDir(job.Dir)
		blamed := job.ProcessState.ExitCode() == 137 && strings.Contains(output.String(), verdict)
		if took >= *within || len(files) > 0 || victim != launcher && !blamed || strings.Contains(output.String(), "goroutine") {
			t.Errorf("seed %d: killed %d after %v; gone after %v with %v, the files %v and the output\n%s", seed, victim, delay, took, err, files, &output)
		}
	}
	t.Logf("the slowest of %d jobs was gone after %v", *kills, slowest)
}

// awaitRank returns the process of a rank, as soon as the launcher has started it.
func awaitRank(t *testing.T, launcher, rank int) int {
	t.Helper()
	mark := fmt.Appendf(nil, "\x00PMI_RANK=%d\x00", rank)
	for start := time.Now(); time.Since(start) < harness.Patience; time.Sleep(200 * time.Microsecond) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", launcher))
		for _, thread := range threads {
			children, _ := os.ReadFile(thread)
			for child := range strings.FieldsSeq(string(children)) {
				if environ, _ := os.ReadFile("/proc/" + child + "/environ"); bytes.Contains(append([]byte{0}, environ...), mark) {
					pid, _ := strconv.Atoi(child)
					return pid
				}
			}
		}
	}
	t.Fatalf("rank %d never started", rank)
	return 0
}
