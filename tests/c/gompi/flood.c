/* A sender may run any distance ahead of a receiver that cannot go on without its later messages.
 *
 * ranks: 2
 * env: GOMPI_UNEXPECTED_LIMIT=1M
 * unchecked: it relies on buffering
 */
#include "check.h"

enum wait { in_receive, in_barrier, in_probes };
enum { last_tag = 99 };

static void flood(int count, int size, enum wait how, int nonblocking) {
    char *data = GUARDED(char, size);
    MPI_Request request;
    check_context("%d messages of %d bytes", count, size);
    for (int i = 0; i < count && world_rank == 0; i++) {
        fill_pattern(data, size, i);
        OK(nonblocking ? MPI_Isend(data, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request) || MPI_Wait(&request, MPI_STATUS_IGNORE)
                       : MPI_Send(data, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD));
    }
    if (how == in_barrier) OK(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 0) {
        OK(MPI_Send(NULL, 0, MPI_BYTE, 1, last_tag, MPI_COMM_WORLD));
    } else {
        for (int found = how != in_probes; !found;) OK(MPI_Iprobe(0, last_tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE));
        OK(MPI_Recv(NULL, 0, MPI_BYTE, 0, last_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    }
    for (int i = 0; i < count && world_rank == 1; i++) {
        OK(MPI_Recv(data, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        CHECK_PATTERN(data, size, i);
    }
    OK(MPI_Barrier(MPI_COMM_WORLD));
    RELEASE(data);
}

int main(void) {
    check_start();
    flood(600, 3000, in_probes, 0);
    flood(10000, 8, in_receive, 0);
    flood(5000, 0, in_receive, 1);
    flood(100, 20000, in_barrier, 1);
    return check_finish();
}
