package ulfm

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gompi/tests/harness"
)

var (
	runs     = flag.Int("runs", 12, "how many jobs to run")
	first    = flag.Int("seed", 1, "the seed of the first job")
	kinds    = flag.String("kinds", "mcwf", "the operations: m for messages, c for collectives, w for windows, f for files")
	patience = flag.Duration("patience", time.Minute, "after how long a job counts as hung")
	mpicc    = flag.String("mpicc", "", "another MPI's compiler")
	mpiexec  = flag.String("mpiexec", "", "the launcher, with its flags; by default gompi's, with --with-ft ulfm")
)

// variants are the settings that gompi's runs take in turn, so that the kills fall into every transport.
var variants = []string{"GOMPI_COLL_BOARD_AFTER=0", "GOMPI_HOSTS=1", "GOMPI_HOSTS=2", "GOMPI_SHARE_BUFFERS=0", "GOMPI_DIRECT=0"}

// TestCampaign kills one to three of 4 to 16 ranks in each job. A seed fixes the ranks, the operations and
// the times of the kills, but not where in its work a rank is at that time.
func TestCampaign(t *testing.T) {
	program, launcher := filepath.Join(t.TempDir(), "campaign"), strings.Fields(*mpiexec)
	if *mpicc == "" {
		program = harness.Compile(t, "mpicc", "testdata/campaign.c", "-O2")
	} else if out, err := exec.CommandContext(t.Context(), *mpicc, "-O2", "testdata/campaign.c", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if *mpiexec == "" {
		launcher = []string{harness.Built(t, "bin/mpiexec"), "--with-ft", "ulfm"}
	}
	verdicts := map[string]int{}
	for seed := *first; seed < *first+*runs; seed++ {
		verdict, details := runJob(t, launcher, program, seed)
		if verdicts[verdict]++; verdict != "recovered" {
			t.Errorf("seed %d %s: %s", seed, verdict, details)
		}
	}
	t.Log(verdicts)
}

func runJob(t *testing.T, launcher []string, program string, seed int) (verdict, details string) {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	ranks, victims, variant := 4+random.IntN(13), 1+random.IntN(3), variants[seed%len(variants)]
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	defer cancel()
	job := exec.CommandContext(ctx, launcher[0], launcher[1:]...)
	job.Args = append(job.Args, "-n", strconv.Itoa(ranks), program, strconv.Itoa(seed), strconv.Itoa(victims), *kinds)
	job.Dir, job.Env = filepath.Dir(program), append(job.Environ(), variant, "GOMPI_FILE_CLOSE_SYNC=0")
	job.Cancel, job.WaitDelay = func() error { return job.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	out, err := job.CombinedOutput()
	details = fmt.Sprintf("%s %v: %v\n%s", variant, job, err, out)
	switch survivors := ranks - victims; {
	case strings.Contains(string(out), "WRONG"):
		return "gave a wrong result or error", details
	case ctx.Err() != nil || strings.Contains(string(out), "deadlock"):
		return "hung", details
	case err != nil || strings.Count(string(out), fmt.Sprintf("survived among %d\n", survivors)) != survivors:
		return "crashed", details
	}
	return "recovered", ""
}
