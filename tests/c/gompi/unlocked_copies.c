/* While one thread is in the middle of a long copy or reduction, another can use MPI.
 *
 * ranks: 2
 * env: GOMPI_HOSTS=1
 */
#include "held_copy.h"

static void send_to_self(void) {
    int out = 7, in = 0;
    OK(MPI_Sendrecv(&out, 1, MPI_INT, 0, 0, &in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
    CHECK_INT(in, 7);
}

static char *source; /* which both ranks can map */
static MPI_Win window;

static void receive_from(int peer, char *into) {
    OK(MPI_Sendrecv(source, long_copy, MPI_BYTE, peer, 0, into, long_copy, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

static void receive_from_self(char *into) { receive_from(world_rank, into); }
static void receive_from_peer(char *into) { receive_from(1 - world_rank, into); }

static void get(char *into) {
    OK(MPI_Win_lock(MPI_LOCK_SHARED, 1 - world_rank, 0, window));
    OK(MPI_Get(into, long_copy, MPI_BYTE, 1 - world_rank, 0, long_copy, MPI_BYTE, window));
    OK(MPI_Win_unlock(1 - world_rank, window));
}

/* Both ranks give the same bytes, so those are the result too. */
static void reduce_in_background(char *into) {
    MPI_Request request;
    OK(MPI_Ireduce(source, into, long_copy, MPI_BYTE, MPI_BAND, 0, MPI_COMM_SELF, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

int main(void) {
    void (*copies[])(char *) = {receive_from_self, receive_from_peer, get, reduce_in_background};
    prepare_traps();
    check_start_threads();
    OK(MPI_Win_allocate(long_copy, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &source, &window));
    fill_pattern(source, long_copy, 1);
    for (int i = 0; i < COUNT_OF(copies); i++) {
        check_context("copy %d", i);
        OK(MPI_Barrier(MPI_COMM_WORLD));
        char *into = set_trap(send_to_self);
        copies[i](into);
        CHECK_PATTERN(into, long_copy, 1);
        clear_trap(into);
    }
    OK(MPI_Win_free(&window));
    return check_finish();
}
