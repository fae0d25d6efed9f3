/* Each rank runs the command in its argument between MPI_Init and MPI_Finalize, and exits with its status. */

#include <mpi.h>
#include <stdlib.h>
#include <sys/wait.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int status = system(argv[1]);
    MPI_Finalize();
    return WEXITSTATUS(status);
}
