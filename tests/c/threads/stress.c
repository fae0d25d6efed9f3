/* Threads send, probe, cancel and free requests, run collectives and use a window, all at once and at
 * sizes on both sides of every protocol's limit. Every byte is checked.
 *
 * ranks: 1 2 3
 * env: GOMPI_ASYNC_PROGRESS=0
 * env: GOMPI_ASYNC_PROGRESS=1 GOMPI_KERNEL_COPY=always
 */
#include "threads.h"

enum { rounds = 48, most_ints = 160 << 10, most_bytes = most_ints * sizeof(int), never_sent = 1000 };

/* What one thread has to itself. Its buffers last, so that a library may come to treat them specially. */
struct lane {
    int thread, round, ints, bytes;
    MPI_Comm comm;
    int *out, *in;
};

static struct ring ring;
static MPI_Comm comms[threads];
static MPI_Win window;
static int *exposed; /* most_ints for each thread */

static uint64_t seed_of(const struct lane *lane, int rank) { return (uint64_t)(rank * threads + lane->thread) * rounds + lane->round; }

/* All threads share the world for messages, and each has a tag. */
static MPI_Request start_send(const struct lane *lane) {
    MPI_Request request;
    fill_pattern(lane->out, lane->bytes, seed_of(lane, world_rank));
    OK((lane->round % 3 ? MPI_Isend : MPI_Issend)(lane->out, lane->bytes, MPI_BYTE, ring.next, lane->thread, MPI_COMM_WORLD, &request));
    return request;
}

static void check_received(const struct lane *lane) { CHECK_PATTERN(lane->in, lane->bytes, seed_of(lane, ring.previous)); }

static void receive_and_test(const struct lane *lane) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    OK(MPI_Irecv(lane->in, most_bytes, MPI_BYTE, MPI_ANY_SOURCE, lane->thread, MPI_COMM_WORLD, &requests[0]));
    requests[1] = start_send(lane);
    for (int done = 0; !done;) OK(MPI_Testall(2, requests, &done, statuses));
    CHECK_STATUS(statuses[0], ring.previous, lane->thread, lane->bytes);
    check_received(lane);
}

static void probe_and_receive(const struct lane *lane) {
    MPI_Request send = start_send(lane);
    MPI_Message message;
    MPI_Status status;
    OK(MPI_Mprobe(ring.previous, lane->thread, MPI_COMM_WORLD, &message, &status));
    CHECK_STATUS(status, ring.previous, lane->thread, lane->bytes);
    OK(MPI_Mrecv(lane->in, lane->bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE));
    OK(MPI_Wait(&send, MPI_STATUS_IGNORE));
    check_received(lane);
}

/* The cancellation races with the message, and with the thread that copies it. */
static void cancel_receive(const struct lane *lane) {
    MPI_Request send = start_send(lane), doomed, racing;
    MPI_Status status;
    int cancelled;
    OK(MPI_Irecv(NULL, 0, MPI_BYTE, ring.previous, never_sent, MPI_COMM_WORLD, &doomed));
    if (lane->round % 2) OK(MPI_Probe(ring.previous, lane->thread, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    OK(MPI_Irecv(lane->in, lane->bytes, MPI_BYTE, ring.previous, lane->thread, MPI_COMM_WORLD, &racing));
    OK(MPI_Cancel(&doomed));
    OK(MPI_Cancel(&racing));
    OK(MPI_Wait(&doomed, &status));
    OK(MPI_Test_cancelled(&status, &cancelled));
    CHECK(cancelled);
    OK(MPI_Wait(&racing, &status));
    OK(MPI_Test_cancelled(&status, &cancelled));
    if (cancelled) OK(MPI_Recv(lane->in, lane->bytes, MPI_BYTE, ring.previous, lane->thread, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    OK(MPI_Wait(&send, MPI_STATUS_IGNORE));
    check_received(lane);
}

/* After the barrier, the freed send has been received. */
static void free_send(const struct lane *lane) {
    MPI_Request send = start_send(lane);
    OK(MPI_Request_free(&send));
    OK(MPI_Recv(lane->in, lane->bytes, MPI_BYTE, ring.previous, lane->thread, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    OK(MPI_Barrier(lane->comm));
    check_received(lane);
}

static void sum(const struct lane *lane) {
    MPI_Request request = MPI_REQUEST_NULL;
    int first = (int)seed_of(lane, 0), wrong = 0;
    for (int i = 0; i < lane->ints; i++) lane->out[i] = first + i + world_rank;
    if (lane->round % 2) OK(MPI_Allreduce(lane->out, lane->in, lane->ints, MPI_INT, MPI_SUM, lane->comm));
    else OK(MPI_Iallreduce(lane->out, lane->in, lane->ints, MPI_INT, MPI_SUM, lane->comm, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    for (int i = 0; i < lane->ints; i++) wrong += lane->in[i] != world_size * (first + i) + world_size * (world_size - 1) / 2;
    CHECK_INT(wrong, 0);
}

static void gather_to_all(const struct lane *lane) {
    int each = lane->bytes / world_size;
    fill_pattern(lane->out, each, seed_of(lane, world_rank));
    OK(MPI_Allgather(lane->out, each, MPI_BYTE, lane->in, each, MPI_BYTE, lane->comm));
    for (int rank = 0; rank < world_size; rank++) CHECK_PATTERN((char *)lane->in + rank * each, each, seed_of(lane, rank));
}

static void put_and_get(const struct lane *lane) {
    MPI_Aint place = lane->thread * most_ints;
    fill_pattern(lane->out, lane->bytes, seed_of(lane, world_rank));
    OK(MPI_Put(lane->out, lane->ints, MPI_INT, ring.next, place, lane->ints, MPI_INT, window));
    OK(MPI_Win_flush(ring.next, window));
    OK(MPI_Get(lane->in, lane->ints, MPI_INT, ring.next, place, lane->ints, MPI_INT, window));
    OK(MPI_Win_flush(ring.next, window));
    CHECK_PATTERN(lane->in, lane->bytes, seed_of(lane, world_rank));
}

/* A thread draws the same steps on every rank. */
static void mix(int thread) {
    static void (*const steps[])(const struct lane *) = {receive_and_test, probe_and_receive, cancel_receive, free_send, sum, gather_to_all, put_and_get};
    static const int counts[] = {2, 1000, 9000, 16 << 10, 20000, 70000, most_ints, most_ints};
    struct lane lane = {.thread = thread, .comm = comms[thread], .out = GUARDED(int, most_ints), .in = GUARDED(int, most_ints)};
    static uint64_t random[threads] = {1, 2, 3, 4};

    for (; lane.round < rounds; lane.round++) {
        lane.ints = counts[next_random(&random[thread]) % COUNT_OF(counts)];
        lane.bytes = lane.ints * (int)sizeof(int);
        steps[next_random(&random[thread]) % COUNT_OF(steps)](&lane);
    }
    RELEASE(lane.out);
    RELEASE(lane.in);
}

static void mix_in_epoch(void) {
    OK(MPI_Win_lock_all(0, window));
    in_threads(threads, mix);
    OK(MPI_Win_unlock_all(window));
    OK(MPI_Win_free(&window));
}

int main(void) {
    check_start_threads();
    ring = ring_of(MPI_COMM_WORLD);
    for (int i = 0; i < threads; i++) OK(MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]));

    OK(MPI_Win_allocate(threads * most_bytes, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window));
    mix_in_epoch();
    int on_stack[threads * most_ints]; /* which no other process can map */
    OK(MPI_Win_create(on_stack, sizeof on_stack, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window));
    mix_in_epoch();

    for (int i = 0; i < threads; i++) OK(MPI_Comm_free(&comms[i]));
    return check_finish();
}
