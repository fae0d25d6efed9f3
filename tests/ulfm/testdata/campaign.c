/* One run of the campaign: campaign SEED VICTIMS KINDS
 *
 * The ranks repeat batches of random operations of the given kinds: m for messages, c for collectives, w for
 * windows and f for files. Timers of the kernel's kill the victims, so they die between any two instructions.
 * An operation must fail or give the right result. After a failure the survivors revoke, agree and shrink, and
 * each prints "survived" once a whole batch has succeeded without the victims. A wrong result aborts the job.
 *
 * With no victims, the ranks wait for one failure from outside. It uses only what Open MPI 5 has too. */
#define _GNU_SOURCE
#include <mpi.h>
#include <mpi-ext.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { longest = 1 << 17, window_length = 1 << 13, batch_length = 24, latest_death_us = 60000 };

#define TRY(call) do { if (!succeeded((call), #call)) return 0; } while (0)
#define REQUIRE(condition) do { if (!(condition)) give_up(#condition, __LINE__); } while (0)

static MPI_Comm comm;
static MPI_Win win = MPI_WIN_NULL;
static MPI_File file = MPI_FILE_NULL;
static int rank, size;
static long *out, *in, *exposed, *private_memory;
static uint64_t state; /* of the random numbers, which are the same on all ranks */
static long salt;      /* makes each operation's data its own */
static int count;      /* of each operation's elements */

static void give_up(const char *what, int line) {
    fprintf(stderr, "WRONG at line %d on rank %d of %d, with %d elements: %s\n", line, rank, size, count, what);
    MPI_Abort(MPI_COMM_WORLD, 3);
}

static int succeeded(int code, const char *call) {
    int class;
    MPI_Error_class(code, &class);
    if (class != MPI_SUCCESS && class != MPIX_ERR_PROC_FAILED && class != MPIX_ERR_REVOKED) give_up(call, -class);
    return class == MPI_SUCCESS;
}

static int below(int limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)((state >> 33) % (unsigned)limit);
}

static long value(int owner, int i) { return salt + 1000003L * owner + i; }
static long sum(int ranks, int i) { return ranks * (salt + i) + 1000003L * ranks * (ranks - 1) / 2; }

static void fill(int n) {
    for (int i = 0; i < n; i++) out[i] = value(rank, i);
}

static int holds(const long *data, int owner, int from, int n) {
    for (int i = 0; i < n; i++)
        if (data[i] != value(owner, from + i)) return 0;
    return 1;
}

static int holds_sum(int ranks) {
    for (int i = 0; i < count; i++)
        if (in[i] != sum(ranks, i)) return 0;
    return 1;
}

static int shift(void) {
    int distance = below(size), from = (rank + size - distance) % size;
    fill(count);
    TRY(MPI_Sendrecv(out, count, MPI_LONG, (rank + distance) % size, 0, in, count, MPI_LONG, from, 0, comm, MPI_STATUS_IGNORE));
    REQUIRE(holds(in, from, 0, count));
    return 1;
}

/* The receive is waited for last, so it is still posted if the send fails. */
static int synchronous_ring(void) {
    MPI_Request receive;
    int from = (rank + size - 1) % size;
    fill(count);
    TRY(MPI_Irecv(in, count, MPI_LONG, from, 1, comm, &receive));
    int sent = succeeded(MPI_Ssend(out, count, MPI_LONG, (rank + 1) % size, 1, comm), "MPI_Ssend");
    if (!sent) MPIX_Comm_revoke(comm);
    TRY(MPI_Wait(&receive, MPI_STATUS_IGNORE));
    REQUIRE(holds(in, from, 0, count));
    return sent;
}

static int wildcards(void) {
    MPI_Status status;
    int root = below(size), tag = 2 + below(30000);
    fill(count);
    if (rank != root) TRY(MPI_Send(out, count, MPI_LONG, root, tag, comm));
    for (int i = 1; i < size && rank == root; i++) {
        status.MPI_SOURCE = MPI_ANY_SOURCE;
        if (i % 2) TRY(MPI_Probe(MPI_ANY_SOURCE, tag, comm, &status));
        TRY(MPI_Recv(in, count, MPI_LONG, status.MPI_SOURCE, tag, comm, &status));
        REQUIRE(holds(in, status.MPI_SOURCE, 0, count));
    }
    TRY(MPI_Barrier(comm)); /* so that the next such round cannot overtake this one */
    return 1;
}

static int allreduce(void) {
    fill(count);
    TRY(MPI_Allreduce(out, in, count, MPI_LONG, MPI_SUM, comm));
    REQUIRE(holds_sum(size));
    return 1;
}

static int iallreduce(void) {
    MPI_Request request;
    fill(count);
    TRY(MPI_Iallreduce(out, in, count, MPI_LONG, MPI_SUM, comm, &request));
    TRY(MPI_Wait(&request, MPI_STATUS_IGNORE));
    REQUIRE(holds_sum(size));
    return 1;
}

static int reduce(void) {
    int root = below(size);
    fill(count);
    TRY(MPI_Reduce(out, in, count, MPI_LONG, MPI_SUM, root, comm));
    REQUIRE(rank != root || holds_sum(size));
    return 1;
}

static int scan(void) {
    fill(count);
    TRY(MPI_Scan(out, in, count, MPI_LONG, MPI_SUM, comm));
    REQUIRE(holds_sum(rank + 1));
    return 1;
}

static int broadcast(void) {
    int root = below(size);
    fill(count);
    TRY(MPI_Bcast(rank == root ? out : in, count, MPI_LONG, root, comm));
    REQUIRE(rank == root || holds(in, root, 0, count));
    return 1;
}

static int all_to_all(void) {
    int each = (count + size - 1) / size, personal = below(2);
    fill(each * size);
    TRY((personal ? MPI_Alltoall : MPI_Allgather)(out, each, MPI_LONG, in, each, MPI_LONG, comm));
    for (int from = 0; from < size; from++) REQUIRE(holds(in + from * each, from, personal * rank * each, each));
    return 1;
}

/* The first part of each rank's window is for locks, the second for fences and the third for posts. */
static int window_count(void) { return count < window_length ? count : window_length; }

/* Whoever holds the lock writes one value to the whole part, so a mixture is a half-written one. */
static int exclusive_update(void) {
    int target = (rank + below(size)) % (1 + below(size));
    TRY(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, win));
    TRY(MPI_Get(in, window_length, MPI_LONG, target, 0, window_length, MPI_LONG, win));
    TRY(MPI_Win_flush(target, win));
    for (int i = 0; i < window_length; i++) {
        REQUIRE(in[i] == in[0]);
        out[i] = in[0] + 1;
    }
    TRY(MPI_Put(out, window_length, MPI_LONG, target, 0, window_length, MPI_LONG, win));
    TRY(MPI_Win_unlock(target, win));
    return 1;
}

/* Sums of doubles take a lock inside the library. These are small whole numbers, and so exact. */
static int fenced_sum(void) {
    int n = window_count(), target = below(size);
    double *mine = (double *)(exposed + window_length), *addends = (double *)out;
    for (int i = 0; i < n; i++) mine[i] = 0, addends[i] = rank + i;
    TRY(MPI_Barrier(comm)); /* all passive epochs are over */
    TRY(MPI_Win_fence(MPI_MODE_NOPRECEDE, win));
    TRY(MPI_Accumulate(addends, n, MPI_DOUBLE, target, window_length, n, MPI_DOUBLE, MPI_SUM, win));
    TRY(MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
    for (int i = 0; i < n && rank == target; i++) REQUIRE(mine[i] == size * i + size * (size - 1) / 2);
    return 1;
}

static int posted_put(void) {
    MPI_Group all, left, right;
    int n = window_count(), from = (rank + size - 1) % size, to = (rank + 1) % size;
    fill(n);
    TRY(MPI_Barrier(comm));
    MPI_Comm_group(comm, &all);
    MPI_Group_incl(all, 1, &from, &left);
    MPI_Group_incl(all, 1, &to, &right);
    int opened = succeeded(MPI_Win_post(left, 0, win), "MPI_Win_post") && succeeded(MPI_Win_start(right, 0, win), "MPI_Win_start");
    MPI_Group_free(&all), MPI_Group_free(&left), MPI_Group_free(&right);
    if (!opened) return 0;
    TRY(MPI_Put(out, n, MPI_LONG, to, 2 * window_length, n, MPI_LONG, win));
    TRY(MPI_Win_complete(win));
    TRY(MPI_Win_wait(win));
    REQUIRE(holds(exposed + 2 * window_length, from, 0, n));
    TRY(MPI_Barrier(comm));
    return 1;
}

static int open_window(void) {
    MPI_Aint bytes = 3 * window_length * sizeof(long);
    if (below(2)) {
        TRY(MPI_Win_allocate(bytes, sizeof(long), MPI_INFO_NULL, comm, &exposed, &win));
    } else {
        TRY(MPI_Win_create(exposed = private_memory, bytes, sizeof(long), MPI_INFO_NULL, comm, &win));
    }
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    memset(exposed, 0, window_length * sizeof(long));
    TRY(MPI_Barrier(comm));
    return 1;
}

/* The ranks' elements alternate in the file, so that they pass through aggregators. */
static int write_and_read(void) {
    MPI_Datatype spaced;
    int n = window_count(), from = (rank + 1) % size, ok = 1;
    fill(n);
    TRY(MPI_File_open(comm, "campaign.data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    MPI_Type_create_resized(MPI_LONG, 0, size * (MPI_Aint)sizeof(long), &spaced);
    MPI_Type_commit(&spaced);
    for (int reading = 0; reading < 2 && ok; reading++) {
        MPI_Offset start = (reading ? from : rank) * (MPI_Offset)sizeof(long);
        ok = succeeded(MPI_File_set_view(file, start, MPI_LONG, spaced, "native", MPI_INFO_NULL), "MPI_File_set_view") &&
             succeeded(reading ? MPI_File_read_all(file, in, n, MPI_LONG, MPI_STATUS_IGNORE)
                               : MPI_File_write_all(file, out, n, MPI_LONG, MPI_STATUS_IGNORE), "a collective access");
    }
    MPI_Type_free(&spaced);
    if (!ok) return 0;
    REQUIRE(holds(in, from, 0, n));
    TRY(MPI_File_close(&file));
    return 1;
}

static const struct { char kind; int (*run)(void); } operations[] = {
    {'m', shift}, {'m', synchronous_ring}, {'m', wildcards},
    {'c', allreduce}, {'c', allreduce}, {'c', iallreduce}, {'c', reduce}, {'c', scan}, {'c', broadcast}, {'c', all_to_all},
    {'w', exclusive_update}, {'w', exclusive_update}, {'w', fenced_sum}, {'w', posted_put},
    {'f', write_and_read},
};

static int run_batch(const char *kinds) {
    if (strchr(kinds, 'w') && !open_window()) return 0;
    for (int done = 0, length = 1 + below(batch_length); done < length;) {
        int i = below(sizeof operations / sizeof *operations);
        if (!strchr(kinds, operations[i].kind)) continue;
        salt = below(1 << 30);
        count = 1 + below(below(4) ? 1 << below(14) : longest - size);
        if (!operations[i].run()) return 0;
        done++;
    }
    return 1;
}

/* Once a call has failed, its buffers are the program's again: nobody may still read or write them. */
static void scribble(void) {
    memset(out, 0x55, longest * sizeof(long));
    memset(in, 0x55, longest * sizeof(long));
    memset(private_memory, 0x55, 3 * window_length * sizeof(long));
}

static int untouched(const long *data, int n) {
    for (int i = 0; i < n; i++)
        if (data[i] != 0x5555555555555555) return 0;
    return 1;
}

/* Returns whether the batch succeeded on every rank. */
static int agree_on_batch(int ok) {
    if (!ok) MPIX_Comm_revoke(comm);
    if (win != MPI_WIN_NULL) succeeded(MPI_Win_free(&win), "MPI_Win_free");
    if (file != MPI_FILE_NULL) succeeded(MPI_File_close(&file), "MPI_File_close");
    win = MPI_WIN_NULL, file = MPI_FILE_NULL;
    if (!ok) scribble();
    int flag = ok ? ~(2 << rank) : 0, agreed = succeeded(MPIX_Comm_agree(comm, &flag), "MPIX_Comm_agree");
    REQUIRE(ok || (!flag && untouched(in, longest) && untouched(private_memory, 3 * window_length)));
    REQUIRE(!agreed || !flag || flag == ~((2 << size) - 2));
    return agreed && flag;
}

static void arm_timers(int victims) {
    for (int moment = 0, i = 0; i < size; i++) {
        int chosen = below(size - i) < victims;
        /* Most deaths are close together, so that they fall into each other's recovery. */
        if (moment == 0 || below(8) == 0) moment = 1 + below(latest_death_us);
        long us = moment + below(1 << below(15));
        victims -= chosen;
        if (chosen && i == rank) {
            timer_t timer;
            REQUIRE(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL}, &timer) == 0);
            REQUIRE(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = us * 1000}, NULL) == 0);
        }
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    REQUIRE(argc == 4);
    uint64_t seed = strtoull(argv[1], NULL, 10);
    int victims = atoi(argv[2]);
    out = malloc(longest * sizeof(long)), in = malloc(longest * sizeof(long));
    private_memory = malloc(3 * window_length * sizeof(long));

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int survivors = size - victims, ready = 1;
    MPIX_Comm_agree(comm, &ready);
    state = seed;
    arm_timers(victims);
    if (victims == 0 && rank == 0) puts("running");

    for (uint64_t batch = 0;; batch++) {
        state = seed << 24 | batch;
        below(2);
        if (agree_on_batch(run_batch(argv[3]))) {
            if (victims ? size == survivors : size < survivors) break;
            continue;
        }
        MPI_Comm shrunk;
        REQUIRE(MPIX_Comm_shrink(comm, &shrunk) == MPI_SUCCESS);
        MPI_Comm_free(&comm);
        comm = shrunk;
        MPI_Comm_rank(comm, &rank);
        MPI_Comm_size(comm, &size);
        REQUIRE(victims == 0 || size >= survivors);
    }
    printf("survived among %d\n", size);
    MPI_Comm_free(&comm);
    MPI_Finalize();
    return 0;
}
