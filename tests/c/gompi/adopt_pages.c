/* Adoption takes no more memory, leaves untouched pages so, keeps huge pages, and survives the loss
 * of its descriptor.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1 ADOPT_BY=window
 */
#include "adopt.h"

#include <fcntl.h>
#include <sys/stat.h>

static void make_window(char *base, size_t size) {
    MPI_Win win;
    for (int all = 0, rounds = 0; !all && CHECK(rounds++ < 1000); sleep_ms(all ? 0 : 10)) {
        OK(MPI_Win_create(base, (MPI_Aint)size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
        OK(MPI_Win_free(&win));
        int mine = is_adopted(base, size);
        OK(MPI_Allreduce(&mine, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD));
    }
}

static long peak(void) { return figure("/proc/self/status", "VmHWM:") * KiB; }

static void test_peak(void) {
    enum { SIZE = 32 * MiB };
    char *block = memset(malloc(SIZE), 1, SIZE);
    long before = peak();
    make_window(block, SIZE);
    CHECK(peak() - before < SIZE / 4);
}

static void test_untouched(void) {
    enum { SIZE = 64 * MiB };
    static unsigned char resident[SIZE / PAGE];
    char *block = page_up(calloc(1, SIZE + PAGE));
    int pages = 0;
    madvise(block, SIZE, MADV_NOHUGEPAGE);
    block[SIZE / 2] = 1;
    CHECK_ZEROS(block, MiB); /* reading takes no memory */
    make_window(block, SIZE);
    pid_t child = fork();
    if (child == 0) _exit(block[SIZE / 2] != 1);
    CHECK_CHILD(child);
    CHECK_INT(mincore(block, SIZE, resident), 0);
    for (int i = 0; i < SIZE / PAGE; i++) pages += resident[i] & 1;
    CHECK_INT(pages, 1);
}

/* Whether the kernel will make a huge page of shared memory now. */
static int has_huge_pages(void) {
    enum { COLLAPSE = 25 };
    char setting[64] = "", *place = aligned_alloc(2 * MiB, 2 * MiB);
    int fd = open("/sys/kernel/mm/transparent_hugepage/enabled", O_RDONLY), file = memfd_create("trial", 0);
    return read(fd, setting, sizeof setting - 1) > 0 && !strstr(setting, "[never]") && write(file, place, 2 * MiB) > 0 &&
           mmap(place, 2 * MiB, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) == place &&
           madvise(place, 2 * MiB, COLLAPSE) == 0 && munmap(place, 2 * MiB) == 0 && close(file) == 0;
}

static void test_huge_pages(void) {
    enum { SIZE = 8 * MiB };
    char *block = aligned_alloc(2 * MiB, SIZE);
    madvise(block, SIZE, MADV_HUGEPAGE);
    long before = figure("/proc/self/smaps_rollup", "ShmemPmdMapped:");
    make_window(memset(block, 1, SIZE), SIZE);
    CHECK(figure("/proc/self/smaps_rollup", "ShmemPmdMapped:") > before || !has_huge_pages());
}

/* The program puts a file of its own in the place of the job's. */
static void test_lost_descriptor(void) {
    enum { SIZE = 2 * MiB };
    char path[64], target[64], *block = malloc(SIZE), *later = malloc(SIZE);
    uint64_t seed = adopt(block, SIZE);
    int own = memfd_create("own", 0);
    struct stat written;
    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int fd = 3; fd < 64; fd++) {
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
        if (readlink(path, target, sizeof target) > 13 && strncmp(target, "/memfd:gompi ", 13) == 0) dup2(own, fd);
    }
    pid_t child = fork();
    if (child == 0) _exit(!CHECK_PATTERN(block, SIZE, seed) || adopted_bytes(block, SIZE) != 0);
    CHECK_CHILD(child);
    CHECK_INT(madvise(page_up(block), PAGE, MADV_DONTNEED), 0);
    CHECK_ZEROS(page_up(block), PAGE);
    CHECK_LEFT_ALONE(later, SIZE / 16);
    free(block);
    CHECK(fstat(own, &written) == 0 && written.st_size == 0);
}

int main(void) {
    adopt_start();
    test_peak();
    test_untouched();
    test_huge_pages();
    test_lost_descriptor();
    return check_finish();
}
