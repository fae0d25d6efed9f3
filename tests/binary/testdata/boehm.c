/* A second thread collects, and so stops the first with a signal and scans its stack: while that one
 * computes, waits in MPI, and runs on a goroutine. */
#include "check.h"

#define GC_THREADS
#include <gc.h>

#include "gompi/garbage.h"

enum { size = 4096 };

static _Atomic int collections;

static void *collect(void *unused) {
    for (; collections < 200; collections++) {
        GC_gcollect();
        memset(GC_MALLOC_ATOMIC(size), 0, size); /* over whatever was wrongly freed */
    }
    return unused;
}

int main(void) {
    pthread_t collector;

    GC_INIT();
    check_start_threads();
    void *volatile kept = GC_MALLOC_ATOMIC(size);
    fill_pattern(kept, size, 1);
    CHECK(pthread_create(&collector, NULL, collect, NULL) == 0);
    for (int more = 1; more;) {
        make_garbage(20);
        CHECK_PATTERN(kept, size, 1);
        more = collections < 200;
        OK(MPI_Allreduce(MPI_IN_PLACE, &more, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
    }
    pthread_join(collector, NULL);
    return check_finish();
}
