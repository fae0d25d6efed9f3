/* On 4 ranks, the second sends the last one packet, which a slow link keeps on its way for seconds.
 * Meanwhile every rank is blocked in MPI, and the first ranks of the hosts can still talk. */

#include <mpi.h>
#include <stdio.h>

int main(void) {
    static char data[60000];
    int rank;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double start = MPI_Wtime();
    if (rank == 1)
        MPI_Send(data, sizeof data, MPI_CHAR, 3, 0, MPI_COMM_WORLD);
    if (rank == 3) {
        MPI_Recv(data, sizeof data, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        puts(MPI_Wtime() - start > 4 ? "it came late" : "it came too soon to test anything");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
