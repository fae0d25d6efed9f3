/* Long messages and collectives on adopted buffers deliver every byte and touch no other: at any
 * alignment, from two threads at once, and where the kernel refuses to copy between processes.
 *
 * ranks: 2 3
 * env: GOMPI_HOSTS=1 GOMPI_COLL_BOARD_AFTER=0
 * env: GOMPI_HOSTS=1 GOMPI_COLL_BOARDS=0 REFUSE_COPIES=1
 * flags: -pthread
 */
#include "adopt.h"
#include "refusal.h"

#include <pthread.h>

enum { THREADS = 2, ROUNDS = 60, WORDS = 300 * KiB, MARGIN = 1100 };

/* A thread's buffers, and what the second should come to hold. */
struct lane {
    MPI_Comm comm;
    uint64_t plan; /* the same on all ranks */
    uint32_t *in, *out, *want;
};

static uint32_t word(int round, int rank, int i) { return (uint32_t)(round * 7919 + rank * 104729 + i * 31); }

static void fill(uint32_t *words, int count, int round, int rank, int first) {
    for (int i = 0; i < count; i++) words[i] = word(round, rank, first + i);
}

static int draw(uint64_t *state, int limit) { return (int)(next_random(state) % (uint64_t)limit); }

static void try_call(struct lane *l, int round, uint64_t *own) {
    static const int thresholds[] = {16 * KiB, 32 * KiB, 48 * KiB, 64 * KiB, 128 * KiB, 512 * KiB, 768 * KiB, MiB};
    int count = thresholds[draw(&l->plan, COUNT_OF(thresholds))] / 4 + draw(&l->plan, 5) - 2;
    int kind = draw(&l->plan, 7), root = draw(&l->plan, world_size), in_place = draw(&l->plan, 2), blocking = draw(&l->plan, 2);
    int at = draw(own, MARGIN), all = count + 2 * MARGIN, block = count / world_size;
    int next = (world_rank + 1) % world_size, previous = (world_rank + world_size - 1) % world_size;
    uint32_t *in = l->in + draw(own, MARGIN), *out = l->out + at, *want = l->want + at;
    MPI_Request request = MPI_REQUEST_NULL;

    fill(in, count, round, world_rank, 0);
    fill(l->out, all, -round, 0, 0), fill(l->want, all, -round, 0, 0);
    if (kind == 0) {
        fill(want, count, round, previous, 0);
        OK(MPI_Sendrecv(in, count, MPI_UINT32_T, next, 0, out, count + 1, MPI_UINT32_T, previous, 0, l->comm, MPI_STATUS_IGNORE));
    } else if (kind == 1 && world_rank == root) {
        OK(MPI_Send(in, count, MPI_UINT32_T, next, 0, l->comm));
    } else if (kind == 1 && previous == root) {
        fill(want, count, round, root, 0);
        OK(MPI_Recv(out, count, MPI_UINT32_T, root, 0, l->comm, MPI_STATUS_IGNORE));
    } else if (kind == 2) {
        uint32_t *data = world_rank == root ? in : out;
        if (world_rank != root) fill(want, count, round, root, 0);
        OK(blocking ? MPI_Bcast(data, count, MPI_UINT32_T, root, l->comm) : MPI_Ibcast(data, count, MPI_UINT32_T, root, l->comm, &request));
    } else if (kind == 3) {
        for (int rank = 0; rank < world_size; rank++) fill(want + rank * block, block, round, rank, world_rank * block);
        OK(blocking ? MPI_Alltoall(in, block, MPI_UINT32_T, out, block, MPI_UINT32_T, l->comm)
                    : MPI_Ialltoall(in, block, MPI_UINT32_T, out, block, MPI_UINT32_T, l->comm, &request));
    } else if (kind >= 4) {
        int gets = kind > 4 || world_rank == root;
        void *send = gets && in_place ? MPI_IN_PLACE : in;
        if (send == MPI_IN_PLACE) fill(out, count, round, world_rank, 0);
        for (int i = 0; gets && i < count; i++) {
            want[i] = 0;
            for (int rank = 0; rank < world_size; rank++) want[i] += word(round, rank, i);
        }
        if (kind == 4)
            OK(blocking ? MPI_Reduce(send, out, count, MPI_UINT32_T, MPI_SUM, root, l->comm)
                        : MPI_Ireduce(send, out, count, MPI_UINT32_T, MPI_SUM, root, l->comm, &request));
        else
            OK(blocking ? MPI_Allreduce(send, out, count, MPI_UINT32_T, MPI_SUM, l->comm)
                        : MPI_Iallreduce(send, out, count, MPI_UINT32_T, MPI_SUM, l->comm, &request));
    }
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    memset(in, 0, (size_t)count * 4); /* no peer may still be reading it */
    CHECKF(memcmp(l->out, l->want, (size_t)all * 4) == 0, "call %d of %d words is wrong in round %d", kind, count, round);
}

static void *run(void *lane) {
    uint64_t own = (uint64_t)world_rank + 1;
    for (int round = 1; round <= ROUNDS; round++) try_call((struct lane *)lane, round, &own);
    return NULL;
}

int main(void) {
    struct lane lanes[THREADS];
    pthread_t second;
    if (getenv("REFUSE_COPIES")) refuse(SYS_process_vm_readv, EPERM), refuse(SYS_process_vm_writev, EPERM);
    check_start_threads();
    for (int i = 0; i < THREADS; i++) {
        struct lane *l = &lanes[i];
        OK(MPI_Comm_dup(MPI_COMM_WORLD, &l->comm));
        l->plan = (uint64_t)i + 11;
        l->in = (uint32_t *)malloc(WORDS * 4), l->out = (uint32_t *)malloc(WORDS * 4), l->want = (uint32_t *)malloc(WORDS * 4);
        /* Their first pages stay private, so some calls start in a shadow and others do not. */
        adopt((char *)l->in, WORDS * 4), adopt((char *)l->out, WORDS * 4);
    }
    run(&lanes[0]);
    pthread_create(&second, NULL, run, &lanes[1]);
    run(&lanes[0]);
    pthread_join(second, NULL);
    for (int i = 0; i < THREADS; i++) {
        OK(MPI_Comm_free(&lanes[i].comm));
        free(lanes[i].in), free(lanes[i].out), free(lanes[i].want);
    }
    return check_finish();
}
