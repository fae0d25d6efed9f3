//go:build tools

// These tests need g++, gfortran, and Debian's python3-mpi4py.

package diagnosis

import (
	"testing"

	"gompi/tests/harness"
)

const waitsAlone = deadlock + "  rank 0: MPI_* from rank 0 with tag 7 on MPI_COMM_SELF, in "

func TestStacksOfCxx(t *testing.T) {
	const callers = "\n" + caller + "grid::solve (@solve)\n" + caller + "main (@solver)"
	program := harness.Compile(t, "mpicxx", "testdata/solver.cc", "-O2")
	play(t, map[string]scenario{
		"deadlock": {"mpiexec -n 1 " + program, 123, waitsAlone + "grid::Halo::exchange (@exchange)" + callers + "\n*"},
		"without debug information": {"strip -g -o a " + program + "; mpiexec -n 1 ./a", 123,
			waitsAlone + "grid::Halo::exchange (a+0x*)\n" + caller + "grid::solve (a+0x*)\n" + caller + "main (a+0x*)\n*"},
		"exception": {"mpiexec -n 1 " + program + " throw 2>&1 | tail -3", 0, caller + "grid::Halo::exchange (@throw)" + callers},
	})
}

func TestStacksOfFortran(t *testing.T) {
	program := harness.Compile(t, "mpifort", "testdata/ring.f90", "-J"+t.TempDir())
	play(t, map[string]scenario{
		"deadlock": {"mpiexec -n 1 " + program, 123, waitsAlone + "exchange (@f_receive)\n" + caller + "ring (@f_main)\n" + cycle + "*"},
	})
}

func TestStacksOfPython(t *testing.T) {
	const module = "\n" + caller + "<module> (@py_main)"
	python := " /usr/bin/python3 " + harness.Root + "/tests/diagnosis/testdata/script.py "
	play(t, map[string]scenario{
		"deadlock": {"mpiexec -n 1" + python + "hang", 123, waitsAlone + "échange (@py_receive)" + module + "\n" + cycle + "*"},
		"crash":    {"mpiexec -n 2" + python + "crash 2>&1 | tail -2", 0, caller + "échange (@py_crash)" + module},
	})
}
