/* The root of a broadcast gives it up while a thread of another rank is still copying from its buffer, and a
 * second thread of that rank is in MPI. The root must not get its buffer back until the copy has ended.
 *
 * ranks: 3
 * launch: --with-ft ulfm
 * env: GOMPI_HOSTS=1 GOMPI_COLL_BOARD_AFTER=0
 * unchecked: a communicator is revoked on purpose
 */
#include "held_copy.h"
#include "ulfm.h"

static MPI_Comm comm;

static void revoke_and_listen(void) {
    int returned = 0;
    OK(MPIX_Comm_revoke(comm));
    for (double end = MPI_Wtime() + 0.3; MPI_Wtime() < end && !returned;)
        OK(MPI_Iprobe(0, 0, MPI_COMM_WORLD, &returned, MPI_STATUS_IGNORE));
    CHECK(!returned);
}

int main(void) {
    prepare_traps();
    check_start_threads();
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    OK(MPI_Barrier(comm));
    char *data;
    if (world_rank == 1) data = set_trap(revoke_and_listen);
    else OK(MPI_Alloc_mem(long_copy, MPI_INFO_NULL, &data));
    if (world_rank == 0) fill_pattern(data, long_copy, 1);
    int code = MPI_Bcast(data, long_copy, MPI_BYTE, 0, comm);
    if (world_rank == 0) {
        memset(data, 0, long_copy);
        OK(MPI_Send(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD));
    } else if (code == MPI_SUCCESS) {
        CHECK_PATTERN(data, long_copy, 1);
    }
    if (world_rank == 1) {
        clear_trap(data);
        OK(MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    }
    return check_finish();
}
