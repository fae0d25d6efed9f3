/* Prints how many ranks and hosts the job has. */

#include <mpi.h>
#include <stdio.h>

int main(void) {
    MPI_Comm host;
    int rank, size, local, leads, hosts;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &local);
    leads = local == 0;
    MPI_Reduce(&leads, &hosts, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks on %d hosts\n", size, hosts);
    MPI_Comm_free(&host);
    MPI_Finalize();
    return 0;
}
