/* The survivors agree, shrink, spawn a replacement and merge with it. Then the replacement fails too.
 *
 * ranks: 2 4
 * launch: --with-ft ulfm
 * unchecked: ranks die on purpose
 */
#include "ulfm.h"

static void check_members(MPI_Comm comm, int expected) {
    int one = 1, sum = 0;
    OK(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm));
    CHECK_INT(sum, expected);
}

static MPI_Comm recover(MPI_Comm comm) {
    MPI_Comm shrunk;
    int rank, size, flag, acknowledged;
    OK(MPI_Comm_rank(comm, &rank));
    OK(MPI_Comm_size(comm, &size));
    FAILS(MPI_Barrier(comm), MPIX_ERR_PROC_FAILED);
    for (int round = 0; round < 2; round++) {
        flag = rank == 1 ? 5 : 7;
        if (round == 0) FAILS(MPIX_Comm_agree(comm, &flag), MPIX_ERR_PROC_FAILED);
        else OK(MPIX_Comm_agree(comm, &flag));
        CHECK_INT(flag, 5);
        OK(MPIX_Comm_ack_failed(comm, size, &acknowledged));
        CHECK_INT(acknowledged, 1);
    }
    OK(MPIX_Comm_shrink(comm, &shrunk));
    check_members(shrunk, size - 1);
    return shrunk;
}

int main(int argc, char **argv) {
    MPI_Comm across, merged, shrunk;
    int size;
    if (argc > 1) {
        MPI_Init(NULL, NULL);
        MPI_Comm_get_parent(&across);
        MPI_Intercomm_merge(across, 0, &merged);
        MPI_Comm_size(merged, &size);
        check_members(merged, size);
        meet(merged);
        _exit(7);
    }
    check_start();
    MPI_Comm comm = fresh_world();
    char *arguments[] = {"replacement", NULL};
    meet(comm);
    if (world_rank == 0) die(); /* the coordinator of agreements */

    FAILS(MPI_Comm_spawn(argv[0], arguments, 1, MPI_INFO_NULL, 1, comm, &across, MPI_ERRCODES_IGNORE), MPIX_ERR_PROC_FAILED);
    shrunk = recover(comm);
    OK(MPI_Comm_spawn(argv[0], arguments, 1, MPI_INFO_NULL, 0, shrunk, &across, MPI_ERRCODES_IGNORE));
    OK(MPI_Intercomm_merge(across, 1, &merged));
    check_members(merged, world_size);
    meet(merged);

    shrunk = recover(merged);
    FAILS(MPI_Recv(&size, 1, MPI_INT, 0, 0, across, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    OK(MPI_Comm_disconnect(&across));
    return check_finish();
}
