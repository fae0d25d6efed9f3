/* The one-sided operations that return a request, and the large-count forms of all. */
#include "window.h"

enum { N = 10000 };

static int *ramp(int first) {
    int *ints = GUARDED(int, N);
    for (int i = 0; i < N; i++) ints[i] = first + i;
    return ints;
}

static void check_ramp(const int *ints, int first, int step) {
    for (int i = 0; i < N; i++) CHECK_INT(ints[i], first + step * i);
}

/* Puts a ramp, adds it twice, and reads back after each step. */
#define WITH_REQUESTS(rput, rget, raccumulate, rget_accumulate)                                                    \
    do {                                                                                                           \
        MPI_Aint at = w->starts[w->right];                                                                         \
        MPI_Request request, pair[2];                                                                              \
        int *out = ramp(world_rank), *spent = ramp(world_rank), *back = GUARDED(int, N), done = 0;                 \
        begin_epoch(w, LOCK_ALL);                                                                                  \
        OK(rput(spent, N, MPI_INT, w->right, at, N, MPI_INT, w->win, &request));                                   \
        OK(MPI_Wait(&request, MPI_STATUS_IGNORE));                                                                 \
        CHECK(request == MPI_REQUEST_NULL);                                                                        \
        memset(spent, 0, N * sizeof(int));                                                                         \
        OK(MPI_Win_flush(w->right, w->win));                                                                       \
        OK(rget(back, N, MPI_INT, w->right, at, N, MPI_INT, w->win, &request));                                    \
        while (OK(MPI_Test(&request, &done, MPI_STATUS_IGNORE)) && !done) continue;                                \
        check_ramp(back, world_rank, 1);                                                                           \
        OK(raccumulate(out, N, MPI_INT, w->right, at, N, MPI_INT, MPI_SUM, w->win, &pair[0]));                     \
        OK(rget_accumulate(out, N, MPI_INT, back, N, MPI_INT, w->right, at, N, MPI_INT, MPI_SUM, w->win,           \
                           &pair[1]));                                                                             \
        for (int i = 0; i < 2; i++) OK(MPI_Wait(&pair[i], MPI_STATUS_IGNORE));                                     \
        check_ramp(back, 2 * world_rank, 2);                                                                       \
        OK(MPI_Win_flush(w->right, w->win));                                                                       \
        OK(rget(spent, N, MPI_INT, MPI_PROC_NULL, 0, N, MPI_INT, w->win, &request));                               \
        OK(MPI_Wait(&request, MPI_STATUS_IGNORE));                                                                 \
        CHECK_INT(spent[1], 0);                                                                                    \
        OK(rget(back, N, MPI_INT, w->right, at, N, MPI_INT, w->win, &request));                                    \
        end_epoch(w, LOCK_ALL);                                                                                    \
        OK(MPI_Wait(&request, MPI_STATUS_IGNORE)); /* a request outlives its epoch */                              \
        check_ramp(back, 3 * world_rank, 3);                                                                       \
        check_ramp((int *)w->base, 3 * w->left, 3);                                                                \
        RELEASE(out), RELEASE(spent), RELEASE(back);                                                               \
    } while (0)

#if MPI_AT_LEAST(4, 0)
static void large_counts(const struct window *w) {
    MPI_Aint at = w->starts[w->right];
    int *out = ramp(world_rank), *back = GUARDED(int, N);
    begin_epoch(w, LOCK);
    OK(MPI_Put_c(out, N, MPI_INT, w->right, at, N, MPI_INT, w->win));
    OK(MPI_Win_flush(w->right, w->win));
    OK(MPI_Accumulate_c(out, N, MPI_INT, w->right, at, N, MPI_INT, MPI_SUM, w->win));
    OK(MPI_Get_accumulate_c(out, N, MPI_INT, back, N, MPI_INT, w->right, at, N, MPI_INT, MPI_SUM, w->win));
    OK(MPI_Win_flush(w->right, w->win));
    check_ramp(back, 2 * world_rank, 2);
    OK(MPI_Get_c(back, N, MPI_INT, w->right, at, N, MPI_INT, w->win));
    end_epoch(w, LOCK);
    check_ramp(back, 3 * world_rank, 3);
    RELEASE(out), RELEASE(back);
    WITH_REQUESTS(MPI_Rput_c, MPI_Rget_c, MPI_Raccumulate_c, MPI_Rget_accumulate_c);
}
#endif

static void all(const struct window *w) {
    WITH_REQUESTS(MPI_Rput, MPI_Rget, MPI_Raccumulate, MPI_Rget_accumulate);
#if MPI_AT_LEAST(4, 0)
    large_counts(w);
#endif
}

int main(void) {
    check_start();
    on_each_window(N * sizeof(int), all);
    return check_finish();
}
