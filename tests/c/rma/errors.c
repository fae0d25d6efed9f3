/* Bad arguments and calls out of turn raise the standard's classes. */
#include "window.h"

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)in, (void)inout, (void)count, (void)type;
}

static void arguments(const struct window *w) {
    int value = 1, result, to = w->right;
    double real = 1, real_result;
    MPI_Aint at = w->starts[to];
    MPI_Datatype uncommitted;
    MPI_Op user;
    OK(MPI_Type_contiguous(1, MPI_INT, &uncommitted));
    OK(MPI_Op_create(add, 1, &user));
    begin_epoch(w, FENCE);
    FAILS(MPI_Put(&value, -1, MPI_INT, to, at, 1, MPI_INT, w->win), MPI_ERR_COUNT);
    FAILS(MPI_Get(&value, 1, MPI_INT, to, at, -1, MPI_INT, w->win), MPI_ERR_COUNT);
    FAILS(MPI_Put(&value, 1, MPI_INT, world_size, at, 1, MPI_INT, w->win), MPI_ERR_RANK);
    FAILS(MPI_Put(&value, 1, MPI_DATATYPE_NULL, to, at, 1, MPI_INT, w->win), MPI_ERR_TYPE);
    FAILS(MPI_Get(&value, 1, MPI_INT, to, at, 1, uncommitted, w->win), MPI_ERR_TYPE);
    FAILS(MPI_Accumulate(&value, 1, MPI_INT, to, at, 1, MPI_INT, MPI_NO_OP, w->win), MPI_ERR_OP);
    FAILS(MPI_Accumulate(&value, 1, MPI_INT, to, at, 1, MPI_INT, user, w->win), MPI_ERR_OP);
    FAILS(MPI_Fetch_and_op(&value, &result, MPI_INT, to, at, MPI_OP_NULL, w->win), MPI_ERR_OP);
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_Compare_and_swap(&real, &real, &real_result, MPI_DOUBLE, to, at, w->win), MPI_ERR_TYPE);
    end_epoch(w, FENCE);
    CHECK_UNTOUCHED(w->base, w->size);
    FAILS(MPI_Win_lock(-7, to, 0, w->win), MPI_ERR_LOCKTYPE);
    FAILS(MPI_Win_lock(MPI_LOCK_SHARED, world_size, 0, w->win), MPI_ERR_RANK);
    OK(MPI_Type_free(&uncommitted));
    OK(MPI_Op_free(&user));
}

static void out_of_turn(const struct window *w) {
    int value = 1, flag, to = w->right;
    MPI_Win same = w->win;
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_Put(&value, 1, MPI_INT, to, w->starts[to], 1, MPI_INT, w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_unlock(to, w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_unlock_all(w->win), MPI_ERR_RMA_SYNC);
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_Win_flush(to, w->win), MPI_ERR_RMA_SYNC);
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_Win_flush_all(w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_complete(w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_wait(w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_test(w->win, &flag), MPI_ERR_RMA_SYNC);

    begin_epoch(w, LOCK);
    FAILS(MPI_Win_lock(MPI_LOCK_SHARED, to, 0, w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_lock_all(0, w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_start(MPI_GROUP_EMPTY, 0, w->win), MPI_ERR_RMA_SYNC);
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_Win_fence(0, w->win), MPI_ERR_RMA_SYNC);
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_Win_free(&same), MPI_ERR_RMA_SYNC);
    end_epoch(w, LOCK);

    begin_epoch(w, POST_START);
    FAILS(MPI_Win_lock(MPI_LOCK_SHARED, to, 0, w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_start(MPI_GROUP_EMPTY, 0, w->win), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_post(MPI_GROUP_EMPTY, 0, w->win), MPI_ERR_RMA_SYNC);
    end_epoch(w, POST_START);
    CHECK_UNTOUCHED(w->base, w->size);
}

static void creation(void) {
    int memory;
    void *base;
    MPI_Win win;
    FAILS(MPI_Win_create(&memory, -1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win), MPI_ERR_SIZE);
    FAILS(MPI_Win_allocate(-1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win), MPI_ERR_SIZE);
    FAILS(MPI_Win_create(&memory, sizeof memory, 0, MPI_INFO_NULL, MPI_COMM_WORLD, &win), MPI_ERR_DISP);
    FAILS(MPI_Win_fence(0, MPI_WIN_NULL), MPI_ERR_WIN);
    FAILS(MPI_Alloc_mem((MPI_Aint)1 << 60, MPI_INFO_NULL, &base), MPI_ERR_NO_MEM);
}

static MPI_Win handled_on;
static int handled_class;

static void note_error(MPI_Win *win, int *code, ...) {
    handled_on = *win;
    OK(MPI_Error_class(*code, &handled_class));
}

/* A window starts with the fatal handler, whatever its communicator has. */
static void handlers(void) {
    void *base;
    MPI_Win win;
    MPI_Errhandler mine, current;
    OK(MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win));
    OK(MPI_Win_get_errhandler(win, &current));
    CHECK(current == MPI_ERRORS_ARE_FATAL);
    OK(MPI_Errhandler_free(&current));

    OK(MPI_Win_create_errhandler(note_error, &mine));
    OK(MPI_Win_set_errhandler(win, mine));
    OK(MPI_Errhandler_free(&mine));
    FAILS(MPI_Win_unlock_all(win), MPI_ERR_RMA_SYNC);
    CHECK(handled_on == win);
    CHECK_INT(handled_class, MPI_ERR_RMA_SYNC);
    OK(MPI_Win_call_errhandler(win, MPI_ERR_OTHER));
    CHECK_INT(handled_class, MPI_ERR_OTHER);
    OK(MPI_Win_free(&win));
}

int main(void) {
    check_start();
    on_each_window(16, arguments);
    on_each_window(16, out_of_turn);
    creation();
    handlers();
    return check_finish();
}
