/* Windows over adopted memory: others reach them directly, or by the other routes if they cannot map them.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1
 */
#include "adopt.h"

#include <signal.h>
#include <sys/resource.h>

enum { ADDITIONS = 1000 };

/* Owner and origin add to one word and to one number at the same time. Returns whether the other
 * rank's memory is mapped. */
static int add_everywhere(MPI_Win win, const void *base) {
    long one = 1;
    double half = 0.5;
    MPI_Aint size;
    int unit;
    void *theirs;
    OK(MPI_Win_lock_all(0, win));
    for (int i = 0; i < 2 * ADDITIONS; i++) {
        OK(MPI_Accumulate(&one, 1, MPI_LONG, i % 2, 0, 1, MPI_LONG, MPI_SUM, win));
        OK(MPI_Accumulate(&half, 1, MPI_DOUBLE, i % 2, 8, 1, MPI_DOUBLE, MPI_SUM, win));
    }
    OK(MPI_Win_unlock_all(win));
    OK(MPI_Win_shared_query(win, 1 - world_rank, &size, &unit, &theirs));
    OK(MPI_Win_free(&win));
    CHECK_INT(((const long *)base)[0], 2 * ADDITIONS);
    CHECK_REAL(((const double *)base)[1], ADDITIONS);
    return size > 0;
}

static int try_window(void *base) {
    MPI_Win win;
    OK(MPI_Win_create(memset(base, 0, 16), 16, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    int mapped = add_everywhere(win, base), all;
    OK(MPI_Allreduce(&mapped, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD));
    return all;
}

static void until_mapped(void *base) {
    for (int rounds = 0; !try_window(base) && CHECK(rounds++ < 1000);) sleep_ms(10);
}

/* A kernel copy into the first window could be lost if its page were adopted for the second. */
static void test_neighbour_of_a_private_window(void) {
    static _Alignas(PAGE) char pages[2 * PAGE];
    MPI_Win first;
    CHECK_INT(mlock(pages, PAGE), 0);
    OK(MPI_Win_create(pages, 16, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &first));
    CHECK_INT(munlock(pages, PAGE), 0);
    for (int i = 0; i < 5; i++, sleep_ms(5)) CHECK(!try_window(pages + 16));
    OK(MPI_Win_free(&first));
    until_mapped(pages + 16);
}

static void test_no_room_to_map(void) {
    struct rlimit before;
    char *far = (char *)malloc(256 * MiB) + 128 * MiB;
    getrlimit(RLIMIT_AS, &before);
    if (world_rank == 0) setrlimit(RLIMIT_AS, &(struct rlimit){figure("/proc/self/status", "VmSize:") * KiB + 12 * MiB, before.rlim_max});
    MPI_Info info;
    MPI_Win win;
    OK(MPI_Info_create(&info));
    OK(MPI_Info_set(info, "no_locks", "true")); /* a helper thread needs room too */
    OK(MPI_Win_create(far, 64 * MiB, 1, info, MPI_COMM_WORLD, &win));
    OK(MPI_Win_fence(0, win));
    OK(MPI_Put("x", 1, MPI_CHAR, 1 - world_rank, 5, 1, MPI_CHAR, win));
    OK(MPI_Win_fence(0, win));
    CHECK_INT(far[5], 'x');
    OK(MPI_Win_free(&win));
    OK(MPI_Info_free(&info));
    setrlimit(RLIMIT_AS, &before);
}

/* Rank 1 frees its memory too early, and then exits. Rank 0 goes on using it, and harms nobody. */
static int test_owner_goes(void) {
    char *block = malloc(2 * MiB), *theirs, *place = page_down(block);
    int pids[2], pid = getpid(), unit;
    MPI_Aint size;
    MPI_Win win;
    by_window = 1;
    adopt(block, 2 * MiB);
    OK(MPI_Win_create(block, 2 * MiB, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    OK(MPI_Win_shared_query(win, 1, &size, &unit, &theirs));
    CHECK_INT(size, 2 * MiB);
    if (world_rank == 1) {
        free(block);
        CHECK(mmap(place, 2 * MiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == place);
    }
    OK(MPI_Allgather(&pid, 1, MPI_INT, pids, 1, MPI_INT, MPI_COMM_WORLD));
    if (world_rank == 0) memset(theirs, 1, 2 * MiB);
    OK(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 1) CHECK_ZEROS(place, 2 * MiB);
    OK(MPI_Finalize());
    while (world_rank == 0 && kill(pids[1], 0) == 0) sleep_ms(1);
    CHECK(world_rank == 1 || theirs[MiB] == 1);
    return check_verdict();
}

int main(void) {
    static long variable[2];
    long on_stack[2];
    void *allocated;
    adopt_start();
    OK(MPI_Alloc_mem(16, MPI_INFO_NULL, &allocated));
    until_mapped(allocated), until_mapped(variable), until_mapped(malloc(16));
    free(allocated);
    CHECK(!try_window(on_stack));
    test_neighbour_of_a_private_window();
    test_no_room_to_map();
    return test_owner_goes();
}
