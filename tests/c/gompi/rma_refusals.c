/* An access outside the window or the epoch, or with data that does not match,
 * is refused and changes nothing. */
#include "../rma/window.h"

enum { INTS = 4 };

static void outside_the_window(const struct window *w) {
    int values[INTS + 1] = {0}, *result = GUARDED(int, INTS + 1), to = w->right;
    MPI_Aint first = w->starts[to], end = first + w->size;
    int below_zero = first == 0 ? MPI_ERR_DISP : MPI_ERR_RMA_RANGE; /* a dynamic window takes addresses */
    MPI_Datatype backwards, vast;
    MPI_Request request;
    OK(MPI_Type_vector(2, 1, -1, MPI_INT, &backwards));
    OK(MPI_Type_create_resized(MPI_INT, 0, (MPI_Aint)1 << 61, &vast));
    OK(MPI_Type_commit(&backwards));
    OK(MPI_Type_commit(&vast));
    for (enum epoch epoch = 0; epoch < EPOCHS; epoch++) {
        begin_epoch(w, epoch);
        FAILS(MPI_Put(values, INTS + 1, MPI_INT, to, first, INTS + 1, MPI_INT, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Put(values, 1, MPI_INT, to, end - 3, 1, MPI_INT, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Put(values, 2, MPI_INT, to, first, 1, backwards, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Put(values, 2, MPI_INT, to, first, 2, vast, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Put(values, 5, MPI_INT, to, first, 5, vast, w->win), MPI_ERR_COUNT); /* its span wraps round */
        FAILS(MPI_Put(values, 1, MPI_INT, to, INTPTR_MAX, 1, MPI_INT, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Get(result, 1, MPI_INT, to, end, 1, MPI_INT, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Rget(result, 1, MPI_INT, to, end, 1, MPI_INT, w->win, &request), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Accumulate(values, 2, MPI_INT, to, end - 4, 2, MPI_INT, MPI_BAND, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Fetch_and_op(values, result, MPI_INT, to, end, MPI_REPLACE, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Compare_and_swap(values, values, result, MPI_INT, to, end, w->win), MPI_ERR_RMA_RANGE);
        FAILS(MPI_Put(values, 1, MPI_INT, to, -1, 1, MPI_INT, w->win), below_zero);
        FAILS(MPI_Get(result, 1, MPI_INT, to, INTPTR_MIN, 1, MPI_INT, w->win), below_zero);
        FAILS(MPI_Accumulate(values, 1, MPI_INT, to, -4, 1, MPI_INT, MPI_SUM, w->win), below_zero);
        FAILS(MPI_Fetch_and_op(values, result, MPI_INT, to, -4, MPI_SUM, w->win), below_zero);
        FAILS(MPI_Compare_and_swap(values, values, result, MPI_INT, to, -4, w->win), below_zero);
        OK(MPI_Put(values, 0, MPI_INT, to, end, 0, MPI_INT, w->win));
        end_epoch(w, epoch);
    }
    CHECK_UNTOUCHED(result, (INTS + 1) * sizeof(int));
    OK(MPI_Type_free(&backwards));
    OK(MPI_Type_free(&vast));
    RELEASE(result);
}

static void outside_the_epoch(const struct window *w) {
    int value = 0;
    for (enum epoch epoch = 0; epoch < EPOCHS; epoch++) {
        begin_epoch(w, epoch);
        if (world_size > 1 && (epoch == LOCK || epoch == POST_START))
            FAILS(MPI_Put(&value, 1, MPI_INT, world_rank, w->starts[world_rank], 1, MPI_INT, w->win), MPI_ERR_RMA_SYNC);
        end_epoch(w, epoch);
        FAILS(MPI_Put(&value, 1, MPI_INT, w->right, w->starts[w->right], 1, MPI_INT, w->win), MPI_ERR_RMA_SYNC);
    }
    FAILS(MPI_Win_fence(MPI_MODE_NOCHECK, w->win), MPI_ERR_ASSERT);
    FAILS(MPI_Win_lock_all(MPI_MODE_NOPUT, w->win), MPI_ERR_ASSERT);
}

static void mismatches(const struct window *w) {
    int values[2] = {0}, to = w->right;
    MPI_Aint at = w->starts[to];
    begin_epoch(w, FENCE);
    FAILS(MPI_Put(values, 2, MPI_INT, to, at, 1, MPI_INT, w->win), MPI_ERR_TRUNCATE);
    FAILS(MPI_Get(values, 1, MPI_INT, to, at, 2, MPI_INT, w->win), MPI_ERR_TRUNCATE);
    FAILS(MPI_Get_accumulate(values, 1, MPI_INT, values + 1, 1, MPI_INT, to, at, 2, MPI_INT, MPI_SUM, w->win),
          MPI_ERR_TRUNCATE);
    FAILS(MPI_Accumulate(values, 1, MPI_INT, to, at, 1, MPI_FLOAT, MPI_SUM, w->win), MPI_ERR_TYPE);
    FAILS(MPI_Accumulate(values, 1, MPI_FLOAT, to, at, 1, MPI_FLOAT, MPI_BAND, w->win), MPI_ERR_OP);
    end_epoch(w, FENCE);
}

static void all(const struct window *w) {
    outside_the_window(w);
    outside_the_epoch(w);
    mismatches(w);
    CHECK_UNTOUCHED(w->base, w->size);
    if (!is_dynamic(w)) FAILS(MPI_Win_attach(w->win, w->base, 1), MPI_ERR_RMA_FLAVOR);
    else {
        FAILS(MPI_Win_attach(w->win, w->base + 1, 1), MPI_ERR_RMA_ATTACH);
        FAILS(MPI_Win_detach(w->win, w->base + 1), MPI_ERR_RMA_RANGE);
    }
}

/* Between hosts, only the target knows that it has detached: the flush reports it. */
static void detached(const struct window *w) {
    int value = 0, back, code, to = w->right;
    begin_epoch(w, LOCK_ALL);
    OK(MPI_Get(&back, 1, MPI_INT, to, w->starts[to], 1, MPI_INT, w->win));
    OK(MPI_Win_flush(to, w->win));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(MPI_Win_detach(w->win, w->base));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    code = MPI_Put(&value, 1, MPI_INT, to, w->starts[to], 1, MPI_INT, w->win);
    FAILS(code != MPI_SUCCESS ? code : MPI_Win_flush(to, w->win), MPI_ERR_RMA_RANGE);
    end_epoch(w, LOCK_ALL);
    CHECK_UNTOUCHED(w->base, w->size);
    OK(MPI_Win_attach(w->win, w->base, w->size));
}

/* When one rank cannot make its part of a window, no rank is left waiting. */
static void failed_creation(void) {
    void *base;
    MPI_Win win;
    MPI_Aint size = world_rank == 0 ? (MPI_Aint)1 << 60 : 8;
    FAILS(MPI_Win_allocate(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win), MPI_ERR_NO_MEM);
    FAILS(MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win),
          world_shares_memory() ? MPI_ERR_NO_MEM : MPI_ERR_RMA_SHARED);
    OK(MPI_Alloc_mem(64, MPI_INFO_NULL, &base));
    FAILS(MPI_Free_mem((char *)base + 8), MPI_ERR_BASE);
    OK(MPI_Free_mem(base));
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_Free_mem(base), MPI_ERR_BASE);
}

int main(void) {
    check_start();
    on_each_window(INTS * sizeof(int), all);
    for (enum window_kind kind = DYNAMIC; kind <= DYNAMIC_ALLOC_MEM; kind++) {
        struct window w = open_window(kind, sizeof(int));
        detached(&w);
        close_window(&w);
    }
    failed_creation();
    return check_finish();
}
