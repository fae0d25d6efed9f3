/* Adopted memory can be discarded, moved, freed and replaced like any other, and its pages go back.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1
 * env: GOMPI_HOSTS=1 ADOPT_BY=window
 */
#include "adopt.h"

#include <dirent.h>
#include <sys/shm.h>
#include <sys/stat.h>

enum { SIZE = 64 * PAGE, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS, READ_WRITE = PROT_READ | PROT_WRITE };

/* Returns the memory that the job's file takes once all ranks have come here. */
static long file_bytes(void) {
    char path[300], target[64] = "";
    struct stat file = {0};
    OK(MPI_Barrier(MPI_COMM_WORLD));
    DIR *descriptors = opendir("/proc/self/fd");
    for (struct dirent *entry; file.st_blocks == 0 && (entry = readdir(descriptors)) != NULL;) {
        snprintf(path, sizeof path, "/proc/self/fd/%s", entry->d_name);
        if (readlink(path, target, sizeof target - 1) > 0 && strncmp(target, "/memfd:gompi ", 13) == 0) stat(path, &file);
    }
    closedir(descriptors);
    OK(MPI_Barrier(MPI_COMM_WORLD));
    return file.st_blocks * 512;
}

static char *adopted_pages(void) {
    char *block = aligned_alloc(PAGE, SIZE);
    adopt(block, SIZE);
    memset(block, 7, SIZE);
    return block;
}

static void test_advice(void) {
    char *block = adopted_pages();
    CHECK_INT(madvise(block + PAGE, 2 * PAGE, MADV_DONTNEED), 0);
    CHECK_INT(syscall(SYS_madvise, block + 3 * PAGE, PAGE - 1, MADV_DONTNEED), 0);
    CHECK_ZEROS(block + PAGE, 3 * PAGE);
    CHECK(block[PAGE - 1] == 7 && block[4 * PAGE] == 7);
    CHECK_INT(madvise(block + 8 * PAGE, PAGE, MADV_FREE), 0);
    CHECK_INT(madvise(block + 1, PAGE, MADV_DONTNEED), -1);
    CHECK_INT(madvise(block, PAGE, MADV_REMOVE), -1);
    CHECK_INT(madvise(block, SIZE, MADV_WILLNEED), 0);
    CHECK_INT(munmap(block + 1, PAGE), -1);
    CHECK(block[1] == 7 && is_adopted(block, SIZE));
    CHECK_INT(madvise(block, PAGE, 9999), -1);
    CHECK_INT(block[1], 7);
    adopt(block, SIZE);
}

static void test_remap(void) {
    char *block = adopted_pages(), *half = block + SIZE / 2;
    char *moved = mremap(block, SIZE / 2, SIZE, MREMAP_MAYMOVE);
    if (!CHECK(moved != MAP_FAILED)) return;
    CHECK(moved[0] == 7 && moved[SIZE / 2 - 1] == 7);
    CHECK_ZEROS(moved + SIZE / 2, SIZE / 2);
    memset(moved, 8, SIZE);
    CHECK(half[0] == 7 && is_adopted(half, SIZE / 2));
    CHECK(mremap(moved, SIZE, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, block) == block);
    CHECK_INT(half[0], 8);
    for (int i = 0; i < 3; i++) exchange(block, SIZE);
}

static void test_realloc(void) {
    size_t size = 2 * MiB;
    char *block = malloc(size);
    uint64_t seed = adopt(block, size);
    CHECK_PATTERN(block = realloc(block, 3 * size), size, seed);
    seed = adopt(block, 3 * size);
    CHECK_PATTERN(block = realloc(block, size), size, seed);
    exchange(block, size);
    free(block);
}

static void test_free(void) {
    enum { LARGE = 8 * MiB };
    char *block = malloc(LARGE);
    uintptr_t address = (uintptr_t)block;
    adopt(block, LARGE);
    long before = file_bytes();
    free(block);
    CHECK(file_bytes() < before - world_size * (LARGE - 2 * PAGE));
    block = calloc(1, LARGE);
    CHECK_ZEROS(block, LARGE);
    exchange(block, LARGE);
    free(block);
    char *again = mmap(page_down((void *)address), LARGE + PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (CHECK(again == page_down((void *)address))) exchange((char *)address, LARGE);
    munmap(again, LARGE + PAGE);
}

static void test_trim(void) {
    enum { BLOCK = 900 * KiB };
    for (int round = 0; round < 3; round++) {
        char *block = calloc(1, BLOCK), *volatile end = block + BLOCK;
        CHECK_ZEROS(block, BLOCK);
        exchange(block, BLOCK);
        adopt(block, BLOCK);
        free(block);
        malloc_trim(0);
        CHECK((char *)sbrk(0) < end);
    }
}

static void test_replacement(void) {
    char *block = adopted_pages();
    CHECK(mmap(block + PAGE, PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0) == block + PAGE);
    CHECK_ZEROS(block + PAGE, PAGE);
    exchange(block, SIZE);

    block = adopted_pages();
    CHECK_INT(syscall(SYS_munmap, block, SIZE), 0);
    CHECK_INT(syscall(SYS_mmap, block, SIZE, READ_WRITE, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0), block);
    exchange(block, SIZE);

    block = adopted_pages();
    int segment = shmget(IPC_PRIVATE, SIZE, 0600);
    CHECK(shmat(segment, block, SHM_REMAP) == block);
    shmctl(segment, IPC_RMID, NULL);
    CHECK_LEFT_ALONE(block, SIZE);
}

int main(void) {
    adopt_start();
    adopt(malloc(SIZE), SIZE); /* the library's own allocations must not come to lie on top */
    test_trim();
    test_advice();
    test_remap();
    test_realloc();
    test_free();
    test_replacement();
    return check_finish();
}
