/* With GOMPI_ASYNC_PROGRESS, nonblocking operations complete while the program makes no call.
 *
 * ranks: 2 3
 * env: GOMPI_ASYNC_PROGRESS=1
 */
#include "check.h"

#include <fcntl.h>
#include <unistd.h>

enum { count = 1 << 20 };

/* Rank 0 stays outside MPI until the last rank, whose part needs it, has made a file. */
static void finish_without_rank_0(MPI_Request *request, const char *file) {
    while (world_rank == 0 && access(file, F_OK) != 0) sleep_ms(1);
    OK(MPI_Wait(request, MPI_STATUS_IGNORE));
    if (world_rank == world_size - 1) close(creat(file, 0600));
}

int main(void) {
    check_start();
    int *out = GUARDED(int, count), *in = GUARDED(int, count), wrong = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    for (int i = 0; i < count; i++) out[i] = i + world_rank;

    OK(MPI_Iallreduce(out, in, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request));
    finish_without_rank_0(&request, "reduced");
    for (int i = 0; i < count; i++) wrong += in[i] != world_size * i + world_size * (world_size - 1) / 2;
    CHECK_INT(wrong, 0);

    fill_pattern(out, count, 7);
    if (world_rank == 0) OK(MPI_Irecv(in, count, MPI_BYTE, world_size - 1, 0, MPI_COMM_WORLD, &request));
    if (world_rank == world_size - 1) OK(MPI_Issend(out, count, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request));
    finish_without_rank_0(&request, "received");
    if (world_rank == 0) CHECK_PATTERN(in, count, 7);

    RELEASE(out);
    RELEASE(in);
    return check_finish();
}
