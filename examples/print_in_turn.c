/* Ranks print one after another: each flushes its output, and a barrier ends its turn.
 *
 * gompi's ranks write straight to the launcher's standard output, so the lines appear in this order.
 * The standard does not promise that; hello.c shows the portable way.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Only rank 0 is sure to be given the command line. */
    int powers = rank == 0 && argc > 1 ? atoi(argv[1]) : 3;
    MPI_Bcast(&powers, 1, MPI_INT, 0, MPI_COMM_WORLD);

    for (int power = 1, value = rank; power <= powers; power++, value *= rank) {
        for (int turn = 0; turn < size; turn++) {
            if (turn == rank) {
                printf("rank %d: %d^%d = %d\n", rank, rank, power, value);
                fflush(stdout);
            }
            MPI_Barrier(MPI_COMM_WORLD);
        }
    }

    MPI_Finalize();
    return 0;
}
