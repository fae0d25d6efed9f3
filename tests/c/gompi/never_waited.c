/* Operations that complete at once take no memory, even if the program never waits for them.
 *
 * ranks: 1
 * unchecked: it leaves its requests
 */
#include "check.h"

#include <sys/resource.h>

static long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void steps(int count, MPI_Win window) {
    int x = 0, y;
    MPI_Request request;
    for (int i = 0; i < count; i++) {
        OK(MPI_Isend(&x, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request));
        OK(MPI_Issend(&x, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request));
        OK(MPI_Irecv(&y, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request));
        OK(MPI_Isend(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request));
        OK(MPI_Recv(&y, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        OK(MPI_Rput(&x, 1, MPI_INT, 0, 0, 1, MPI_INT, window, &request));
        OK(MPI_Rget(&y, 1, MPI_INT, 0, 0, 1, MPI_INT, window, &request));
    }
}

int main(void) {
    check_start();
    int *memory;
    MPI_Win window;
    OK(MPI_Win_allocate(sizeof *memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window));
    OK(MPI_Win_lock_all(0, window));
    steps(50000, window);
    long before = peak_kib();
    steps(250000, window);
    CHECKF(peak_kib() - before < 2048, "memory grew by %ld KiB", peak_kib() - before);
    OK(MPI_Win_unlock_all(window));
    OK(MPI_Win_free(&window));
    return check_finish();
}
