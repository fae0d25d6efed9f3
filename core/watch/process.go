package watch

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
)

// libraryThread is the name of the threads that the library starts; see capi/c/threads.c.
const libraryThread = "gompi-runtime"

// inspect looks for anything but a message that could set the process going. If there is nothing,
// it returns a description of the program's threads, which changes when one that is not among the
// sleepers runs.
func (w *Watch) inspect(sleepers map[int]bool) (threads, doubt string) {
	switch e := w.messages; {
	case e.MetOtherJobs():
		return "", "it knows processes of another job"
	case e.Spans():
		return "", "the job has ranks on other hosts"
	case e.Progress.Serving():
		return "", "the library is at work in the background"
	}
	return inspectProcess("/proc/self", sleepers)
}

func inspectProcess(folder string, sleepers map[int]bool) (threads, doubt string) {
	tasks := descriptor.ReadDir(folder + "/task")
	if tasks == nil {
		return "", "its threads cannot be listed"
	}
	for _, task := range tasks {
		id, _ := strconv.Atoi(task)
		path := folder + "/task/" + task
		status := descriptor.ReadFile(path + "/status")
		switch {
		case field(status, "Name") == libraryThread && !sleepers[id] || strings.HasPrefix(field(status, "State"), "Z"):
			continue
		case status == "":
			return "", "a thread has just ended"
		case field(status, "TracerPid") != "0":
			return "", "a debugger is attached"
		case awaitedSignal(status) != "":
			return "", "it has a handler for " + awaitedSignal(status)
		case sleepers[id]:
			threads += task + " "
		case !parked(descriptor.ReadFile(path+"/syscall"), folder) || field(status, "voluntary_ctxt_switches") == "":
			return "", "another thread is running, or waits for time or input"
		default:
			threads += task + ":" + field(status, "voluntary_ctxt_switches") + " "
		}
	}
	return threads, ""
}

func field(status, name string) string {
	for line := range strings.Lines(status) {
		if key, value, _ := strings.Cut(line, ":"); key == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// awaitedSignal names a signal that the process catches, of those that bring news and not an end.
func awaitedSignal(status string) string {
	const firstRealTime = 34 // the two before it are libc's
	caught, _ := strconv.ParseUint(field(status, "SigCgt"), 16, 64)
	for _, s := range []unix.Signal{unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM, unix.SIGCHLD, unix.SIGIO} {
		if caught>>(s-1)&1 != 0 {
			return unix.SignalName(s)
		}
	}
	if caught>>(firstRealTime-1) != 0 {
		return "a real-time signal"
	}
	return ""
}

// parked reports whether a thread's system call is one from which only its own process can wake it:
// a wait with no time limit on a futex in private memory. So wait the idle workers of OpenMP and of
// most pools, and a thread that joins another.
func parked(call, folder string) bool {
	const wait, waitBitset, private, realTime = 0, 9, 128, 256
	var number int
	var address, operation, value, timeout uint64
	if n, _ := fmt.Sscan(call, &number, &address, &operation, &value, &timeout); n < 5 || number != unix.SYS_FUTEX || timeout != 0 {
		return false
	}
	if command := uint32(operation) &^ (private | realTime); command != wait && command != waitBitset {
		return false
	}
	if operation&private != 0 {
		return true
	}
	for line := range strings.Lines(descriptor.ReadFile(folder + "/maps")) {
		var start, end uint64
		var permissions string
		if n, _ := fmt.Sscanf(line, "%x-%x %s", &start, &end, &permissions); n == 3 && start <= address && address < end {
			return strings.HasSuffix(permissions, "p")
		}
	}
	return false
}
