package binary

import (
	"strings"
	"testing"

	"gompi/tests/harness"
)

func TestHeadersCompileCleanlyInEveryDialect(t *testing.T) {
	const program = `#include <mpi-ext.h>
#include <mpi.h>
int main(void) { return MPI_Send(MPI_BOTTOM, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD); }
`
	for _, compiler := range []string{"gcc", "clang"} {
		t.Run(compiler, func(t *testing.T) {
			need(t, compiler)
			for dialect := range strings.FieldsSeq("c89 c99 c11 c17 c2x c++98 c++11 c++20") {
				language := "c"
				if strings.Contains(dialect, "++") {
					language = "c++"
				}
				run(t, program, compiler, "-std="+dialect, "-pedantic", "-Wall", "-Wextra", "-Werror",
					"-fsyntax-only", "-I"+harness.Root+"/include", "-x", language, "-")
			}
		})
	}
}
