/* Rank 0 sends messages of 1, 2, 3... bytes. Rank 1 completes their receives in several ways and orders. */
#include <mpi.h>

int main(void) {
    static char data[9][16];
    MPI_Comm world = MPI_COMM_WORLD, reversed;
    MPI_Request requests[3];
    MPI_Message message;
    int rank, done = 0;

    MPI_Init(0, 0);
    MPI_Comm_rank(world, &rank);
    MPI_Comm_split(world, 0, -rank, &reversed);
    MPI_Comm_set_name(reversed, "\"reversed\"");
    if (rank == 1) {
        MPI_Irecv(data[0], 16, MPI_BYTE, 0, 5, world, &requests[0]);
        MPI_Cancel(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }
    MPI_Barrier(world);
    if (rank == 0) {
        MPI_Send(data[0], 1, MPI_BYTE, 1, 5, world);
        MPI_Isend(data[0], 2, MPI_BYTE, 1, 5, world, &requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Send(data[0], 3, MPI_BYTE, 1, 5, world);
        MPI_Send(data[0], 4, MPI_BYTE, 0, 5, reversed);
        MPI_Send(data[0], 5, MPI_BYTE, 1, 6, world);
        MPI_Send(data[0], 6, MPI_BYTE, 1, 7, world);
        MPI_Send(data[0], 7, MPI_BYTE, MPI_PROC_NULL, 7, world);
    } else {
        MPI_Irecv(data[0], 16, MPI_BYTE, 0, 5, world, &requests[0]);
        MPI_Irecv(data[1], 16, MPI_BYTE, 0, 5, world, &requests[1]);
        MPI_Probe(0, 5, world, MPI_STATUS_IGNORE);
        MPI_Recv(data[2], 16, MPI_BYTE, 0, 5, world, MPI_STATUS_IGNORE);
        MPI_Waitany(1, &requests[1], &done, MPI_STATUS_IGNORE);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Recv(data[3], 16, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, MPI_STATUS_IGNORE);
        MPI_Irecv(data[4], 16, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &requests[2]);
        for (done = 0; !done;) MPI_Test(&requests[2], &done, MPI_STATUS_IGNORE);
        MPI_Mprobe(0, 7, world, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(data[5], 16, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    }
    return MPI_Finalize();
}
