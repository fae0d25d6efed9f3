package launch

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// startPoller makes the runtime open its two descriptors now. It would otherwise do so at some later
// moment, and crash if none were left.
func startPoller() error {
	var spare [2]int
	if err := unix.Pipe2(spare[:], unix.O_CLOEXEC); err != nil {
		return err
	}
	_, _ = unix.Close(spare[0]), unix.Close(spare[1])
	time.AfterFunc(time.Hour, func() {}).Stop()
	return nil
}

// checkLimits refuses a job that is sure to fail, before it has filled the machine with processes.
func checkLimits(ranks int) error {
	const ownThreads = 8
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) == nil && uint64(ranks) > limit.Cur {
		return fmt.Errorf("%d ranks need as many open files, and the limit is %d; raise ulimit -n", ranks, limit.Cur)
	}
	if os.Getuid() != 0 && unix.Getrlimit(unix.RLIMIT_NPROC, &limit) == nil && uint64(ranks+ownThreads) > limit.Cur {
		return fmt.Errorf("%d ranks and the launcher need %d processes or more, and the limit is %d; raise ulimit -u",
			ranks, ranks+ownThreads, limit.Cur)
	}
	return nil
}

// withLimit names the limit behind an error, if there is one.
func withLimit(err error) error {
	switch {
	case errors.Is(err, unix.EMFILE):
		return fmt.Errorf("%w; raise ulimit -n", err)
	case errors.Is(err, unix.EAGAIN):
		return fmt.Errorf("%w: there are too many processes; raise ulimit -u", err)
	}
	return err
}
