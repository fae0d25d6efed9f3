/* Two ranks exchange messages, and then rank 1 does what $THEN says: "crash", "sleep" in a hot call,
 * or "split", which sleeps in a call that takes the ordinary door. */
#ifndef MPI_VERSION
#include <mpi.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COUNT = 1 << 16 };
static double out[COUNT], in[COUNT];
static int rank;

__attribute__((noipa)) static int exchange(int count) {
    MPI_Request requests[2];
    MPI_Irecv(in, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Sendrecv(out, count, MPI_DOUBLE, 1 - rank, 0, in, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

    int more = clock() < CLOCKS_PER_SEC / 4;
    MPI_Bcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return more;
}

/* Rank 0 says that rank 1 is on its way into the call, and stays away until its own input ends. */
__attribute__((noipa)) static void linger(int split) {
    MPI_Comm comm;
    if (rank == 0) {
        puts("asleep");
        fflush(stdout);
        getchar();
    }
    if (split) MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm);
    else MPI_Barrier(MPI_COMM_WORLD);
}

__attribute__((noipa)) static void crash(void) { MPI_Send((void *)0x10000, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); }

int main(void) {
    const char *then = getenv("THEN") ? getenv("THEN") : "";
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int turn = 0; exchange(1 << turn % 17) && !*then; turn++) continue;
    if (strcmp(then, "crash") == 0 && rank == 1) crash();
    if (strcmp(then, "sleep") == 0 || strcmp(then, "split") == 0) linger(strcmp(then, "split") == 0);
    MPI_Finalize();
    return 0;
}
