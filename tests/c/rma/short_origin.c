/* MPI_Get_accumulate returns all of the target's buffer, though the origin's data fill only its start. */
#include "window.h"

enum { N = 5000 };

static void short_origin(const struct window *w) {
    int *mine = (int *)w->base, *ones = GUARDED(int, N), *fetched = GUARDED(int, N);
    static const int counts[] = {0, 1, N - 1};
    for (int i = 0; i < N; i++) ones[i] = 1;
    for (int round = 0; round < 2 * COUNT_OF(counts); round++) {
        int count = counts[round / 2], wrong = 0;
        MPI_Aint at = w->starts[w->right];
        MPI_Request request;
        check_context("%d of %d ints, %s a request", count, N, round % 2 ? "with" : "without");
        for (int i = 0; i < N; i++) mine[i] = i, fetched[i] = -1;
        begin_epoch(w, LOCK_ALL);
        if (round % 2) {
            OK(MPI_Rget_accumulate(ones, count, MPI_INT, fetched, N, MPI_INT, w->right, at, N, MPI_INT, MPI_SUM, w->win,
                                   &request));
            OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
        } else {
            OK(MPI_Get_accumulate(ones, count, MPI_INT, fetched, N, MPI_INT, w->right, at, N, MPI_INT, MPI_SUM, w->win));
            OK(MPI_Win_flush_local(w->right, w->win));
        }
        for (int i = 0; i < N; i++) wrong += fetched[i] != i;
        end_epoch(w, LOCK_ALL);
        for (int i = 0; i < N; i++) wrong += mine[i] != i + (i < count);
        CHECK_INT(wrong, 0);
    }
    RELEASE(ones), RELEASE(fetched);
}

int main(void) {
    check_start();
    on_each_window(N * sizeof(int), short_origin);
    return check_finish();
}
