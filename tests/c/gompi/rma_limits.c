/* Memory that comes and goes fits a limit on file size, and many windows and regions need few mappings.
 *
 * ranks: 3
 * once: it is heavy
 * timeout: 120
 */
#include "check.h"

#include <sys/resource.h>

enum { KiB = 1 << 10, MiB = 1 << 20 };

static int mappings(void) {
    int lines = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int c; (c = getc(maps)) != EOF;) lines += c == '\n';
    fclose(maps);
    return lines;
}

static void test_file_size_limit(void) {
    struct rlimit before;
    char *base;
    MPI_Win win;
    getrlimit(RLIMIT_FSIZE, &before);
    CHECK_INT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024 * MiB, before.rlim_max}), 0);
    for (int round = 0; round < 200; round++) {
        if (OK(MPI_Alloc_mem(8 * MiB, MPI_INFO_NULL, &base))) OK(MPI_Free_mem(base));
        if (OK(MPI_Win_allocate(8 * MiB + round * 8 * KiB, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win))) OK(MPI_Win_free(&win));
    }
    setrlimit(RLIMIT_FSIZE, &before);
}

static void test_many_windows(void) {
    enum { WINDOWS = 400 };
    static MPI_Win windows[WINDOWS];
    char *base;
    int before = mappings();
    for (int i = 0; i < WINDOWS; i++) OK(MPI_Win_allocate(132 * KiB, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &windows[i]));
    CHECK(mappings() - before < 200);
    for (int i = 0; i < WINDOWS; i++) OK(MPI_Win_free(&windows[i]));
}

static void test_many_regions(void) {
    enum { REGIONS = 10000, STRIDE = 7919 };
    long *words = calloc(2 * REGIONS, sizeof *words);
    MPI_Aint mine = (MPI_Aint)words, theirs;
    MPI_Win win;
    int next = (world_rank + 1) % world_size, previous = (world_rank + world_size - 1) % world_size;
    OK(MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    for (int i = 0; i < REGIONS; i++) OK(MPI_Win_attach(win, words + 2 * (i * STRIDE % REGIONS), sizeof *words));
    OK(MPI_Sendrecv(&mine, 1, MPI_AINT, previous, 0, &theirs, 1, MPI_AINT, next, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    OK(MPI_Win_fence(0, win));
    for (long i = 0; i < REGIONS; i += 50) OK(MPI_Put(&theirs, 1, MPI_LONG, next, theirs + 16 * i, 1, MPI_LONG, win));
    OK(MPI_Win_fence(0, win));
    for (int i = 0; i < REGIONS; i++) {
        CHECK_INT(words[2 * i], i % 50 == 0 ? mine : 0);
        OK(MPI_Win_detach(win, words + 2 * i));
    }
    OK(MPI_Win_free(&win));
}

int main(void) {
    check_start();
    test_file_size_limit();
    test_many_windows();
    test_many_regions();
    return check_finish();
}
