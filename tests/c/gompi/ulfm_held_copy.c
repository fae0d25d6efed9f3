/* A sender dies while one thread copies its message, and another thread learns of that. The receive
 * must stay pending until the copy has ended, or the program could reuse a buffer that is being written.
 *
 * ranks: 2
 * launch: --with-ft ulfm
 * env: GOMPI_HOSTS=1
 * unchecked: ranks die on purpose
 */
#include "held_copy.h"
#include "ulfm.h"

static MPI_Request receive;

static void outlive_sender(void) {
    int done;
    OK(MPI_Send(NULL, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD));
    FAILS(MPI_Recv(NULL, 0, MPI_BYTE, 1, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    OK(MPI_Request_get_status(receive, &done, MPI_STATUS_IGNORE));
    CHECK(!done);
}

int main(void) {
    prepare_traps();
    check_start_threads();
    if (world_rank == 1) {
        char *out;
        MPI_Request send;
        OK(MPI_Alloc_mem(long_copy, MPI_INFO_NULL, &out));
        fill_pattern(out, long_copy, 1);
        OK(MPI_Isend(out, long_copy, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &send));
        OK(MPI_Recv(NULL, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        die();
    }
    char *in = set_trap(outlive_sender);
    OK(MPI_Irecv(in, long_copy, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &receive));
    for (int done = 0; !done;) OK(MPI_Request_get_status(receive, &done, MPI_STATUS_IGNORE));
    OK(MPI_Wait(&receive, MPI_STATUS_IGNORE));
    CHECK_PATTERN(in, long_copy, 1);
    clear_trap(in);
    return check_finish();
}
