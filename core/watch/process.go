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

// unknownSignal is the waker of a program that does not tell which signals it takes.
const unknownSignal = -1

// A stillness describes a process in which nothing runs.
type stillness struct {
	// threads changes when a thread that is not among the sleepers runs.
	threads string
	// waker is a signal whose handler could wake a parked thread, or 0.
	waker unix.Signal
	// sent and received count packets between hosts.
	sent, received uint64
}

// inspect looks for anything but a message that could set the process going.
func (w *Watch) inspect(sleepers map[int]bool) (s stillness, doubt string) {
	switch e := w.messages; {
	case e.MetOtherJobs():
		return s, "it knows processes of another job"
	case e.Progress.InBackground():
		return s, "the library is at work in the background"
	case w.Inspect != nil:
		doubt, takesSignals := w.Inspect(sleepers)
		if s.threads = "unchanged"; takesSignals {
			s.waker = unknownSignal
		}
		return s, doubt
	}
	return inspectProcess("/proc/self", sleepers)
}

func inspectProcess(folder string, sleepers map[int]bool) (s stillness, doubt string) {
	tasks := descriptor.ReadDir(folder + "/task")
	if tasks == nil {
		return s, "its threads cannot be listed"
	}
	caught := caughtSignals(descriptor.ReadFile(folder + "/status"))
	inGo := asGoProgram(caught)
	if inGo != nil {
		caught = caught.withoutRuntimes()
	}
	anyParked, expectsSysmon := false, inGo != nil
	for _, task := range tasks {
		id, _ := strconv.Atoi(task)
		path := folder + "/task/" + task
		status := descriptor.ReadFile(path + "/status")
		switches := field(status, "voluntary_ctxt_switches")
		switch {
		case field(status, "Name") == libraryThread && !sleepers[id] || strings.HasPrefix(field(status, "State"), "Z"):
			continue
		case status == "":
			return s, "a thread has just ended"
		case field(status, "TracerPid") != "0":
			return s, "a debugger is attached"
		case caught.news() != "":
			return s, "it has a handler for " + caught.news()
		case sleepers[id]:
			s.threads += task + " "
		case switches != "" && parked(descriptor.ReadFile(path+"/syscall"), folder):
			s.threads += task + ":" + switches + " "
			anyParked = true
		case expectsSysmon:
			s.threads += task + " "
			expectsSysmon = false
		default:
			return s, "another thread is running, or waits for time or input"
		}
	}
	if inGo != nil && inGo.takesSignals {
		s.waker = unix.SIGTERM // or any other; which ones it has asked for cannot be seen
	} else if anyParked {
		s.waker = caught.ending(folder)
	}
	return s, ""
}

func field(status, name string) string {
	for line := range strings.Lines(status) {
		if key, value, _ := strings.Cut(line, ":"); key == name {
			return strings.TrimSpace(value)
		}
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
