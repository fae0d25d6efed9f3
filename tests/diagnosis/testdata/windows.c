/* One-sided bugs that --check finds, and correct programs that come close. They run on 3 ranks, and rank 2
 * is the target. A comment that starts with @ marks a line that a test expects in the report. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

enum { TARGET = 2, LENGTH = 16 };

static int rank, *memory, value = 7, result;
static MPI_Win win;

static void fence(int assertions) { MPI_Win_fence(assertions, win); }
static void put(int at) { MPI_Put(&value, 1, MPI_INT, TARGET, at, 1, MPI_INT, win); }  /* @put */
static void get(int at) { MPI_Get(&result, 1, MPI_INT, TARGET, at, 1, MPI_INT, win); } /* @get */
static void add(void *from, MPI_Datatype type) { MPI_Accumulate(from, 1, type, TARGET, 0, 1, type, MPI_SUM, win); }
static void lock(int kind) { MPI_Win_lock(kind, TARGET, 0, win); }
static void unlock(void) { MPI_Win_unlock(TARGET, win); }

static void tell(int from, int to) {
    if (rank == from) MPI_Send(NULL, 0, MPI_INT, to, 0, WORLD);
    if (rank == to) MPI_Recv(NULL, 0, MPI_INT, from, 0, WORLD, MPI_STATUS_IGNORE);
}

static void put_and_get(void) {
    if (rank == 0) put(3);
    if (rank == 1) get(3);
}

/* A barrier completes no operation. */
static void fence_race(void) {
    fence(0);
    if (rank == 0) put(3);
    MPI_Barrier(WORLD);
    if (rank == 1) get(3);
    fence(0);
}

static void locked(int kind) {
    lock(kind);
    put_and_get();
    unlock();
}

static void lock_race(void) { locked(MPI_LOCK_SHARED); }

static void put_then_get(int (*flush)(int, MPI_Win)) {
    if (rank != 0) return;
    lock(MPI_LOCK_SHARED);
    put(3);
    flush(TARGET, win);
    get(3);
    unlock();
}

static void local_flush(void) { put_then_get(MPI_Win_flush_local); }

static void exposed(void (*access)(void)) {
    MPI_Group world, others;
    MPI_Comm_group(WORLD, &world);
    (rank == TARGET ? MPI_Group_excl : MPI_Group_incl)(world, 1, (int[]){TARGET}, &others);
    (rank == TARGET ? MPI_Win_post : MPI_Win_start)(others, 0, win);
    access();
    (rank == TARGET ? MPI_Win_wait : MPI_Win_complete)(win);
    MPI_Group_free(&world), MPI_Group_free(&others);
}

static void post_race(void) { exposed(put_and_get); }

static void mixed_types(void) {
    static float real = 1;
    fence(0);
    if (rank == 0) add(&value, MPI_INT);
    if (rank == 1) add(&real, MPI_FLOAT);
    fence(0);
}

static void store_after_put(void) {
    fence(0);
    if (rank == 0) put(3);
    tell(0, TARGET);
    if (rank == TARGET) memory[3] = -1;
    fence(0);
}

static void store_beside_get(void) {
    fence(0);
    if (rank == 1) get(3);
    if (rank == TARGET) memory[3] = -1;
    fence(0);
}

static void changed_origin(void) {
    fence(0);
    if (rank == 0) put(3), value++;
    fence(0);
}

static void changed_result(void) {
    fence(0);
    if (rank == 0) get(3), result = -1;
    fence(0);
}

static void sides_differ(void) {
    fence(0);
    if (rank == 0) MPI_Put(&value, 1, MPI_INT, TARGET, 0, 1, MPI_FLOAT, win);
    fence(0);
}

static void no_precede(void) {
    fence(0);
    if (rank == 0) put(3);
    fence(MPI_MODE_NOPRECEDE);
}

static void no_put(void) {
    fence(MPI_MODE_NOPUT);
    if (rank == 0) put(3);
    fence(0);
}

static void no_store(void) {
    fence(0);
    if (rank == TARGET) memory[0]++;
    fence(MPI_MODE_NOSTORE);
}

static void missing_fence(void) {
    fence(0);
    if (rank == 0) fence(0);
}

static void freed_memory(void) {
    if (rank == TARGET) free(memory), memory = NULL;
}

__attribute__((noinline)) static void expose_local(MPI_Win *other) {
    int local[LENGTH];
    MPI_Win_create(local, sizeof local, 1, MPI_INFO_NULL, MPI_COMM_SELF, other);
}

static void dead_frame(void) {
    MPI_Win other;
    if (rank != 0) return;
    expose_local(&other);
    MPI_Win_free(&other);
}

static void put_apart(void) {
    if (rank != TARGET) put(rank);
    else memory[TARGET]++;
}

static void correct(void) {
    fence(MPI_MODE_NOPRECEDE);
    put_apart();
    fence(0);
    add(&value, MPI_INT);
    fence(MPI_MODE_NOSTORE);
    if (rank == TARGET) memory[3]++;
    tell(TARGET, 1);
    if (rank == 1) get(3);
    fence(MPI_MODE_NOSUCCEED);

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
    memory[3]++;
    MPI_Win_unlock(rank, win);
    fence(MPI_MODE_NOSTORE | MPI_MODE_NOSUCCEED);

    locked(MPI_LOCK_EXCLUSIVE);
    MPI_Barrier(WORLD);
    put_then_get(MPI_Win_flush);
    MPI_Barrier(WORLD);
    if (rank == 1) tell(0, 1);
    locked(MPI_LOCK_SHARED);
    if (rank == 0) tell(0, 1);
    MPI_Barrier(WORLD);
    exposed(put_apart);
    exposed(put_apart);
}

int main(int argc, char **argv) {
#define CASE(name) {#name, name}
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(fence_race), CASE(lock_race), CASE(local_flush), CASE(post_race), CASE(mixed_types), CASE(store_after_put),
                 CASE(store_beside_get), CASE(changed_origin), CASE(changed_result), CASE(sides_differ), CASE(no_precede),
                 CASE(no_put), CASE(no_store), CASE(missing_fence), CASE(freed_memory), CASE(dead_frame), CASE(correct)};

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    memory = calloc(LENGTH, sizeof *memory);
    MPI_Win_create(memory, LENGTH * sizeof *memory, sizeof *memory, MPI_INFO_NULL, WORLD, &win); /* @create */
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            MPI_Win_free(&win);
            free(memory);
            return MPI_Finalize();
        }
    return 2;
}
