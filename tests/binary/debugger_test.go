package binary

import (
	"regexp"
	"testing"

	"gompi/tests/harness"
)

func TestDebuggerFindsTheRanks(t *testing.T) {
	need(t, "gdb")
	program := harness.Compile(t, "mpicc", "testdata/surroundings.c")
	// The job prints only when the debugger has let mpiexec go on.
	harness.Expect(t, 0, `size 2, state 1\n\S+ `+regexp.QuoteMeta(program)+`\nPMI_RANK=1\na job of 2`, `
		gdb -nx -batch -iex 'set auto-load off' -ex 'set language c' -ex 'handle all nostop noprint pass' -ex starti \
			-ex 'set MPIR_being_debugged = 1' -ex 'break MPIR_Breakpoint' -ex continue \
			-ex 'printf ">size %d, state %d\n", MPIR_proctable_size, MPIR_debug_state' \
			-ex 'printf ">%s %s\n", MPIR_proctable[1].host_name, MPIR_proctable[1].executable_name' \
			-ex 'eval "shell grep -z ^PMI_RANK= /proc/%d/environ | xargs -0 printf \">%%s\\n\"", MPIR_proctable[1].pid' \
			-ex continue --args mpiexec -n 2 "$1" 2>&1 | sed -n 's/^>//p; /^a job/p'`, program)
}
