/* When a receiver has no memory for more unexpected messages, the deadlock report says so.
 *
 * ranks: 2
 * once: it fills memory
 * env: GOMPI_UNEXPECTED_LIMIT=8M
 * exit: 123
 * output: MiB of messages that it has not received
 * output: ulimit -v
 * unchecked: it relies on buffering
 */
#include "check.h"

#include <sys/resource.h>
#include <unistd.h>

int main(void) {
    static char data[8000];
    check_start();
    while (world_rank == 0) OK(MPI_Send(data, sizeof data, MPI_BYTE, 1, 0, MPI_COMM_WORLD));
    long pages = 0;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%ld", &pages) == 1);
    struct rlimit limit = {pages * getpagesize() + (100 << 20), RLIM_INFINITY};
    CHECK_INT(setrlimit(RLIMIT_AS, &limit), 0);
    OK(MPI_Recv(NULL, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    return check_finish();
}
