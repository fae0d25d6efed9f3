package door

import (
	"os"
	"strings"

	"gompi/internal/mem"
)

// Environ returns the program's environment as it is now. Package os has none of it.
func Environ() (variables []string) {
	if !attached() {
		return os.Environ()
	}
	list := *mem.At[mem.Addr](host.environ)
	for ; list != 0 && *mem.At[mem.Addr](list) != 0; list = list.Add(mem.SizeOf[mem.Addr]()) {
		variables = append(variables, mem.String(*mem.At[mem.Addr](list)))
	}
	return variables
}

// Getenv returns a function that looks names up in the program's environment as it is now.
func Getenv() func(name string) string {
	variables := Environ()
	return func(name string) string {
		for _, variable := range variables {
			if key, value, _ := strings.Cut(variable, "="); key == name {
				return value
			}
		}
		return ""
	}
}

// LibraryVersion returns the text of MPI_Get_library_version, which C gives until the runtime has started.
func LibraryVersion() string { return mem.String(host.libraryVersion) }

// Settle tells C that the process has become a rank, and how to report an abort: on the launcher's
// descriptor unless that is -1, or by a function unless that is 0. Standard output becomes line-buffered.
func Settle(rank, launcher int, pmixAbort mem.Addr) {
	host.rank, host.launcher, host.pmixAbort = int32(rank), int32(launcher), pmixAbort
	callHost(host.settle, Words{})
}

// Abort flushes the program's streams, prints a message, and ends the job with an exit status.
func Abort(status int, message string) {
	Ordinary(func() {
		const longest = 1 << 16
		text, _ := mem.Map(longest + 1)
		if text != 0 {
			copy(mem.Bytes(text, longest), message)
		}
		callHost(host.abort, Words{uintptr(status), uintptr(text)})
	})
}
