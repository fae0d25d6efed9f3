package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"gompi/shmem/topology"
)

// A library is an MPI implementation. Its commands may begin with VARIABLE=value.
type library struct {
	name           string
	compiler       []string
	launcher       []string
	oversubscribed []string       // the launcher for more ranks than CPUs; nil if the library only spins there
	faulty         *regexp.Regexp // matches the cases that it gets wrong, and so sits out
	programs       string         // the directory of what it compiled
}

// brokenInMPICH matches persistent collectives with which MPICH 4.0 and Intel MPI 2021.17 fail the checks.
var brokenInMPICH = regexp.MustCompile(`^(all)?(gather|scatter)v?,form=persistent`)

// peerFlags collects -peer and the flags that follow each.
type peerFlags []*library

func (p *peerFlags) declare(flags *flag.FlagSet) {
	flags.Func("peer", "add a library with this `name`, described by the flags that follow", func(name string) error {
		*p = append(*p, &library{name: name})
		return nil
	})
	command := func(name, about string, field func(*library) *[]string) {
		flags.Func(name, about, func(text string) error {
			if len(*p) == 0 {
				return errors.New("it must follow -peer")
			}
			*field((*p)[len(*p)-1]) = strings.Fields(text)
			return nil
		})
	}
	command("cc", "the peer's compiler `command`; without one it runs only the applications", func(l *library) *[]string { return &l.compiler })
	command("launch", "the peer's launcher `command`, without -n", func(l *library) *[]string { return &l.launcher })
	command("launch-crowded", "its launcher `command` for more ranks than CPUs; without one it sits those out",
		func(l *library) *[]string { return &l.oversubscribed })
	installed := func(name, about string, at func(prefix string) *library) {
		flags.Func(name, about, func(directory string) error {
			prefix, err := filepath.Abs(directory)
			*p = append(*p, at(prefix))
			return err
		})
	}
	installed("openmpi", "add the Open MPI 5 that is installed in this `directory`, in place of Debian's", openMPI5)
	installed("intel", "add the Intel MPI in this `directory`; it is compiled for with Debian's MPICH header", intelMPI)
}

// linking returns a compiler for the library in prefix. Packaged wrappers may want a compiler that is not here.
func linking(prefix, headers string) []string {
	lib := filepath.Join(prefix, "lib")
	return []string{"gcc", "-I" + headers, "-L" + lib, "-Wl,-rpath," + lib, "-Wl,--no-as-needed", "-lmpi"}
}

func openMPI5(prefix string) *library {
	with := func(flags string) []string {
		return append([]string{filepath.Join(prefix, "bin", "mpiexec")},
			strings.Fields("--allow-run-as-root --mca pml ob1 --mca btl self,sm --mca osc ^ucx "+flags)...)
	}
	return &library{name: "Open MPI", compiler: linking(prefix, filepath.Join(prefix, "include")),
		launcher: with("--bind-to core"), oversubscribed: with("--oversubscribe --bind-to none")}
}

func intelMPI(prefix string) *library {
	with := func(settings ...string) []string {
		return append(settings, "I_MPI_ROOT="+prefix, "I_MPI_FABRICS=shm",
			filepath.Join(prefix, "bin", "mpiexec"), "-launcher", "fork", "-hosts", "127.0.0.1")
	}
	return &library{name: "Intel MPI", compiler: linking(prefix, "/usr/include/x86_64-linux-gnu/mpich"), faulty: brokenInMPICH,
		launcher: with(), oversubscribed: with("I_MPI_THREAD_YIELD=2", "I_MPI_SPIN_COUNT=1", "I_MPI_PIN=0")}
}

// The peers are kept to shared memory and loopback.

func debianMPICH() *library {
	return &library{name: "Debian MPICH", compiler: []string{"mpicc.mpich"},
		faulty:   brokenInMPICH,
		launcher: strings.Fields("UCX_TLS=self,sm mpiexec.mpich -launcher fork -hosts 127.0.0.1 -bind-to core")}
}

func debianOpenMPI() *library {
	const mpiexec = "mpiexec.openmpi --allow-run-as-root --mca pml ob1 --mca btl self,vader --mca osc ^ucx --mca oob_tcp_if_include lo "
	return &library{name: "Debian Open MPI", compiler: []string{"mpicc.openmpi"},
		launcher:       strings.Fields(mpiexec + "--use-hwthread-cpus --bind-to core"),
		oversubscribed: strings.Fields(mpiexec + "--oversubscribe --bind-to none --mca mpi_yield_when_idle 1")}
}

func (b *bench) findLibraries(debian bool, named []*library) error {
	bin, err := filepath.Abs(filepath.Join(b.prefix, "bin"))
	if err != nil {
		return err
	}
	mpiexec := []string{filepath.Join(bin, "mpiexec")}
	if _, err := os.Stat(mpiexec[0]); err != nil {
		return fmt.Errorf("%w; run ./build.sh, or give -prefix", err)
	}
	b.libraries = []*library{{name: "gompi", compiler: []string{filepath.Join(bin, "mpicc"), "-DBENCH_GOMPI"}, launcher: mpiexec, oversubscribed: mpiexec}}
	packaged := []*library{debianMPICH()}
	if !slices.Contains(names(named), "Open MPI") {
		packaged = append(packaged, debianOpenMPI())
	}
	for _, peer := range packaged {
		if _, err := exec.LookPath(peer.compiler[0]); err == nil && debian {
			b.libraries = append(b.libraries, peer)
		}
	}
	for _, peer := range named {
		switch {
		case len(peer.launcher) == 0:
			return fmt.Errorf("the peer %q needs -launch", peer.name)
		case len(peer.compiler) == 0:
			b.launchers = append(b.launchers, peer)
		default:
			b.libraries = append(b.libraries, peer)
		}
	}
	return nil
}

func command(ctx context.Context, words []string, args ...string) *exec.Cmd {
	program := max(0, slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") }))
	cmd := exec.CommandContext(ctx, words[program], slices.Concat(words[program+1:], args)...)
	cmd.Env = append(os.Environ(), words[:program]...)
	// A launcher that is killed outright may leave its ranks spinning.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

func (l *library) launcherFor(ranks int) []string {
	if ranks > len(topology.Allowed()) {
		return l.oversubscribed
	}
	return l.launcher
}

func (l *library) launch(ctx context.Context, ranks int, program string, args ...string) *exec.Cmd {
	cmd := command(ctx, l.launcherFor(ranks), append([]string{"-n", strconv.Itoa(ranks), filepath.Join(l.programs, program)}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

// able returns the libraries that can run so many ranks here.
func (b *bench) able(ranks int) []*library { return able(b.libraries, ranks) }

func able(libraries []*library, ranks int) []*library {
	return slices.DeleteFunc(slices.Clone(libraries), func(l *library) bool { return len(l.launcherFor(ranks)) == 0 })
}

func names(libraries []*library) (all []string) {
	for _, l := range libraries {
		all = append(all, l.name)
	}
	return all
}
