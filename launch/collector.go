package launch

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"gompi/diag"
	"gompi/pmi"
)

// resultsVariable carries wantedResults, as JSON, from mpiexec through another launcher to the collector.
const resultsVariable = "_GOMPI_RESULTS"

type wantedResults struct {
	Dir, Profile, Trace string
	Programs            []pmi.Program
	Suppressions        []suppression
}

// wantResults returns the assignment of resultsVariable, if one is needed.
func (o *options) wantResults() []string {
	if o.profilePath+o.tracePath == "" && o.suppressions == nil {
		return nil
	}
	text, _ := json.Marshal(wantedResults{absolute("."), o.profilePath, o.tracePath, o.programs, o.suppressions}) // it has only text and numbers
	return []string{resultsVariable + "=" + string(text)}
}

// collect does for a job of another launcher what mpiexec does with the reports of its own. See diag.CollectorName.
func collect(args []string, env environ) error {
	const detached = "detached"
	if len(args) == 3 {
		_, err := syscall.ForkExec("/proc/self/exe", append(args, detached), &syscall.ProcAttr{Env: env, Files: []uintptr{0, 1, 2}})
		return err
	}
	var size int
	var began time.Duration
	if _, err := fmt.Sscan(strings.Join(args[1:], " "), &size, &began); err != nil {
		return errors.New(diag.CollectorName + " is for the library's use")
	}
	// The launcher may signal all the job's processes. This one ends when rank 0 has, with what it has heard so far.
	signal.Ignore(unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGUSR1, unix.SIGUSR2, unix.SIGPIPE)
	l, err := newCollector(size, env)
	if err != nil {
		return err
	}
	l.began = began
	answer := func(status int) { _, _ = os.Stdin.Write([]byte{byte(status)}) } // if rank 0 has gone, the next read tells
	for j := l.newJob(size, ""); ; {
		answer(0)
		r, err := readRelayed(os.Stdin)
		if err != nil {
			break
		}
		(&rank{launcher: l, job: j, number: r.Rank, clockOffset: r.ClockOffset}).Report([]byte(r.Report))
	}
	l.closeResults()
	answer(l.status)
	return nil
}

func newCollector(size int, env environ) (*launcher, error) {
	wanted := wantedResults{Programs: []pmi.Program{{Count: size, Args: []string{env.get("_")}}}}
	if text := env.get(resultsVariable); text != "" {
		if err := json.Unmarshal([]byte(text), &wanted); err != nil {
			return nil, fmt.Errorf("%s: %w", resultsVariable, err)
		}
		_ = os.Chdir(wanted.Dir) // if this host lacks it, the files go where rank 0 runs
	}
	l := &launcher{options: &options{programs: wanted.Programs, suppressions: wanted.Suppressions}, loop: new(loop)}
	if !env.has(pmi.ParentVariable) { // a spawned job must not overwrite the results of its parents
		l.profilePath, l.tracePath = wanted.Profile, wanted.Trace
		l.defaultResultFiles(env.get)
	}
	return l, l.openResults()
}

func readRelayed(in io.Reader) (*diag.Relayed, error) {
	var length uint64
	if err := binary.Read(in, binary.NativeEndian, &length); err != nil {
		return nil, err
	}
	record, err := io.ReadAll(io.LimitReader(in, int64(length)))
	if err != nil {
		return nil, err
	}
	return diag.Decode[diag.Relayed](record)
}
