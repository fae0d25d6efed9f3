package launch

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"gompi/diag"
	"gompi/diag/symbols"
	"gompi/shmem"
)

// answerTime is how long the ranks of a running job have to say what they wait for.
const answerTime = 500 * time.Millisecond

// diagnosis is what the launcher has heard from its ranks.
type diagnosis struct {
	namer    diag.Namer
	failures map[*job]diag.Failures // those that have yet to be printed
	findings
	results
}

func (d *diagnosis) siteNamer() diag.Namer {
	if d.namer == nil {
		d.namer = symbols.Namer()
	}
	return d.namer
}

// Report implements pmi.Handler.
func (r *rank) Report(record []byte) {
	l := r.launcher
	switch report, err := diag.DecodeReport(record); {
	case err != nil:
		l.fail(statusFailed, "%v sent a report that cannot be read: %v", r, err)
	case report.Deadlock != nil && !l.ended:
		sayLines(r.job.prefix()+report.Deadlock.DeadlockHeadline(), report.Deadlock.Lines(l.siteNamer()))
		if !report.Deadlock.InDoubt {
			l.failSilently(diag.StatusDeadlock)
		}
	case report.Failure != nil:
		r.failedAt(*report.Failure)
	case report.Joined != nil:
		r.joinedAt = report.Joined.Site
	case report.Finding != nil:
		r.found(report.Finding)
	case report.Use != nil:
		r.usedBuffer(report.Use)
	case report.Profile != nil:
		r.measured(report.Profile)
	case report.Timeline != nil:
		r.traced(report.Timeline)
	}
}

// failSilently ends every job for a cause that has been reported.
func (l *launcher) failSilently(status int) {
	if !l.blamed {
		l.blamed, l.status = true, status
	}
	l.fail(status, "")
}

func (j *job) prefix() string {
	if j.number == 0 {
		return ""
	}
	return fmt.Sprintf("spawned job %d: ", j.number)
}

// describeJobs prints what the ranks of every running job are waiting for.
func (l *launcher) describeJobs() (described bool) {
	ranks := slices.SortedFunc(maps.Values(l.ranks), func(a, b *rank) int { return cmp.Compare(a.job.number, b.job.number) })
	var last *job
	for _, r := range ranks {
		if r.job == last || r.joinedPID == 0 {
			continue
		}
		if segment := shmem.SegmentOf(r.joinedPID); segment != nil {
			snapshot := diag.Inquire(segment, answerTime, func() { time.Sleep(time.Millisecond) })
			_ = segment.Close() // nothing is lost with it
			sayLines(r.job.prefix()+"what the ranks are doing", snapshot.Lines(l.siteNamer()))
			last = r.job
		}
	}
	return last != nil
}

const pastTimeLimit = "the job ran past its time limit of %v"

func (l *launcher) timeUp() {
	l.blame(statusTimeout, pastTimeLimit, l.timeout)
	if !l.ended {
		l.describeJobs()
	}
	l.failSilently(statusTimeout)
}

func sayLines(first string, rest []string) {
	fmt.Fprintln(os.Stderr, strings.Join(slices.Insert(rest, 0, "mpiexec: "+first), "\n"))
}
