package main

import (
	"fmt"
	"os"
	"runtime"

	"gompi/internal/door"
	"gompi/internal/goenv"
	"gompi/internal/settings"
	"gompi/internal/tree"
	"gompi/shmem/topology"
)

const usage = `Usage: gompi-info [--version]

Prints gompi's version and ABIs, whether its direct door is open, the CPUs that a job may use, the
kernels and transports that would be chosen, and every GOMPI_* setting with its value. It fails if
a setting is wrong.
`

func main() {
	goenv.Restore()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	switch {
	case len(args) == 0:
	case args[0] == "--version":
		fmt.Println("gompi", settings.Version)
		return 0
	case args[0] == "--help" || args[0] == "-h":
		fmt.Print(usage)
		return 0
	default:
		fmt.Fprintf(os.Stderr, "gompi-info: unknown argument %q; see gompi-info --help\n", args[0])
		return 2
	}
	faults := settings.Misspelt(os.Environ())
	s, err := settings.Load(os.Getenv)
	if err != nil {
		faults = append(faults, err.Error())
	}
	var r report
	t, err := tree.Find()
	if err != nil {
		faults = append(faults, err.Error())
	} else {
		r.installation(t)
	}
	r.row("Direct door", "%s", directDoor(door.HasDirect, runtime.GOARCH, s))
	r.machine(topology.System, topology.Allowed())
	r.choices()
	if t != "" {
		r.row("Between hosts", "%s", betweenHosts(listProviders(t)))
	}
	r.settings(s)
	fmt.Print(r.String())
	for _, fault := range faults {
		fmt.Fprintln(os.Stderr, "gompi-info:", fault)
	}
	return min(len(faults), 1)
}
