package door

import (
	"strings"

	"gompi/internal/mem"
)

// Environ returns the program's environment as it is now. In the C library, package os has none of it.
func Environ() []string { return program.Environ() }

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

// Settle tells the host that the process has become a rank, and how to report an abort: on the
// launcher's descriptor unless that is -1, or by a function unless that is 0.
func Settle(rank, launcher int, pmixAbort mem.Addr) { program.Settle(rank, launcher, pmixAbort) }

// Abort flushes the program's streams, prints a message, and ends the job with an exit status.
func Abort(status int, message string) {
	Ordinary(func() { program.Abort(status, message) })
}
