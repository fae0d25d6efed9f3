/* Sums in a loop until a rank fails or the hosts are parted, and then shrinks and sums again. Each rank
 * leaves its process id in a file named for its rank, and its last sum in another, since a cut link also
 * cuts a rank off from the launcher. */
#include "check.h"

#include <mpi-ext.h>
#include <unistd.h>

static void leave(const char *prefix, int number) {
    char name[32];
    snprintf(name, sizeof name, "%s%d", prefix, world_rank);
    FILE *file = fopen(name, "w");
    CHECK(file != NULL && fprintf(file, "%d\n", number) > 0 && fclose(file) == 0);
}

int main(void) {
    enum { COUNT = 1 << 15 };
    static int terms[COUNT], sums[COUNT];
    MPI_Comm survivors;
    check_start();
    for (int i = 0; i < COUNT; i++) terms[i] = 1 << world_rank;
    OK(MPI_Barrier(MPI_COMM_WORLD));
    leave("rank", (int)getpid());
    while (MPI_Allreduce(terms, sums, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD) == MPI_SUCCESS)
        CHECK_INT(sums[COUNT - 1], (1 << world_size) - 1);
    OK(MPIX_Comm_revoke(MPI_COMM_WORLD));
    OK(MPIX_Comm_shrink(MPI_COMM_WORLD, &survivors));
    OK(MPI_Allreduce(terms, sums, COUNT, MPI_INT, MPI_SUM, survivors));
    leave("sum", check_failures == 0 ? sums[COUNT - 1] : -1);
    return MPI_Finalize();
}
