/* A rank dies while all its threads are busy. On the survivors, each thread's calls either fail or give the
 * right bytes, and each thread repairs its own communicator while the others go on.
 *
 * ranks: 3 4
 * launch: --with-ft ulfm
 * unchecked: ranks die on purpose
 */
#include "threads/threads.h"
#include "ulfm.h"

enum { most_ints = 200 << 10, fatal_round = 12 };

static MPI_Comm comms[threads];

/* Returns the first error of a shift round the ring, and a sum. */
static int shift_and_sum(MPI_Comm comm, int seed, int *out, int *in) {
    struct ring ring = ring_of(comm);
    int count = seed % 3 ? most_ints : 1 + seed * 50, size = size_of(comm), wrong = 0, error;

    fill_pattern(out, count * sizeof(int), seed);
    error = MPI_Sendrecv(out, count, MPI_INT, ring.next, 0, in, count, MPI_INT, ring.previous, 0, comm, MPI_STATUS_IGNORE);
    if (error) return error;
    CHECK_PATTERN(in, count * sizeof(int), seed);

    for (int i = 0; i < count; i++) out[i] = seed + i;
    error = MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, comm);
    for (int i = 0; i < count && !error; i++) wrong += in[i] != size * (seed + i);
    CHECK_INT(wrong, 0);
    return error;
}

static void survive(int thread) {
    int *out = GUARDED(int, most_ints), *in = GUARDED(int, most_ints), error = MPI_SUCCESS, class;
    MPI_Comm survivors;

    for (int round = 0; !error; round++) {
        if (round == fatal_round && thread == 1 && world_rank == world_size - 1) die();
        error = shift_and_sum(comms[thread], round % 100 * threads + thread, out, in);
    }
    OK(MPI_Error_class(error, &class));
    CHECKF(class == MPIX_ERR_PROC_FAILED || class == MPIX_ERR_REVOKED, "the class is %d", class);
    OK(MPIX_Comm_revoke(comms[thread]));
    OK(MPIX_Comm_shrink(comms[thread], &survivors));
    CHECK_INT(size_of(survivors), world_size - 1);
    for (int round = 0; round < 6; round++) OK(shift_and_sum(survivors, round * threads + thread, out, in));
    OK(MPI_Comm_free(&survivors));
    RELEASE(out);
    RELEASE(in);
}

int main(void) {
    check_start_threads();
    for (int i = 0; i < threads; i++) comms[i] = fresh_world();
    in_threads(threads, survive);
    return check_finish();
}
