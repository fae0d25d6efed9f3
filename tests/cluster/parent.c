/* Each rank runs the command in its argument between MPI_Init and MPI_Finalize, and exits with its status.
 * It first calls setuid, which waits for a signal to reach every thread, the launcher's library's too. */

#include <mpi.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int status = setuid(getuid()) == 0 ? system(argv[1]) : 0;
    MPI_Finalize();
    return WEXITSTATUS(status);
}
