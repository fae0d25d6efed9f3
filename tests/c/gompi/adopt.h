/* Getting buffers adopted, and seeing in the kernel's list of mappings that they are. */
#ifndef ADOPT_H
#define ADOPT_H

#include "check.h"

#include <errno.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, KiB = 1 << 10, MiB = 1 << 20 };

/* By messages, or with ADOPT_BY=window by a window, which takes the partial pages too. */
static int by_window;

static inline char *page_up(void *address) { return (char *)(((uintptr_t)address + PAGE - 1) & -PAGE); }
static inline char *page_down(void *address) { return (char *)((uintptr_t)address & -PAGE); }

/* Returns how many bytes of a buffer are mapped from the job's file. */
static inline size_t adopted_bytes(void *buffer, size_t size) {
    uintptr_t from = (uintptr_t)buffer, to = from + size, start, end;
    size_t bytes = 0;
    char line[512], sharing;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) {
        if (sscanf(line, "%lx-%lx %*3c%c", &start, &end, &sharing) == 3 && sharing == 's' && strstr(line, "memfd:gompi") &&
            start < to && from < end)
            bytes += (end < to ? end : to) - (start > from ? start : from);
    }
    fclose(maps);
    return bytes;
}

static inline int is_adopted(char *buffer, size_t size) {
    size_t whole = (size_t)(page_down(buffer + size) - page_up(buffer));
    return adopted_bytes(page_up(buffer), whole) == whole;
}

/* Returns a number that the kernel gives in a file such as /proc/self/status. */
static inline long figure(const char *path, const char *key) {
    char line[256];
    long value = -1;
    FILE *file = fopen(path, "r");
    while (value < 0 && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0) value = atol(line + strlen(key));
    fclose(file);
    return value;
}

/* Has the next rank read the buffer, and checks what this rank reads of its predecessor's. Afterwards
 * the buffer has the pattern of the seed that is returned. */
static inline uint64_t exchange(char *buffer, size_t size) {
    static uint64_t round;
    int next = (world_rank + 1) % world_size, previous = (world_rank + world_size - 1) % world_size;
    char *in = (char *)mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    round += (uint64_t)world_size;
    fill_pattern(buffer, size, round + (uint64_t)world_rank);
    if (by_window) {
        MPI_Win win;
        OK(MPI_Win_create(buffer, (MPI_Aint)size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
        OK(MPI_Win_fence(0, win));
        OK(MPI_Get(in, (int)size, MPI_BYTE, previous, 0, (int)size, MPI_BYTE, win));
        OK(MPI_Win_fence(0, win));
        OK(MPI_Win_free(&win));
    } else {
        OK(MPI_Sendrecv(buffer, (int)size, MPI_BYTE, next, 0, in, (int)size, MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    }
    char *want = (char *)mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fill_pattern(want, size, round + (uint64_t)previous);
    CHECK_BYTES(in, want, size);
    munmap(in, size), munmap(want, size);
    return round + (uint64_t)world_rank;
}

/* Uses a buffer until all ranks have theirs adopted. The library pauses after memory was freed or
 * when it has spent much time, so this may take many rounds. */
static inline uint64_t adopt(char *buffer, size_t size) {
    for (int rounds = 0, all = 0;; rounds++) {
        uint64_t seed = exchange(buffer, size);
        if (all) return seed;
        int mine = is_adopted(buffer, size);
        OK(MPI_Allreduce(&mine, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD));
        if (!CHECKF(rounds < 2000, "a buffer of %zu bytes is never adopted", size)) _Exit(1);
        if (rounds > 40) sleep_ms(10);
    }
}

#define CHECK_LEFT_ALONE(buffer, size)                                        \
    do {                                                                      \
        for (int round = 0; round < 40; round++) exchange((buffer), (size));  \
        CHECK_INT(adopted_bytes((buffer), (size)), 0);                        \
    } while (0)

#define CHECK_ZEROS(start, size) CHECK((start)[0] == 0 && memcmp((start), (start) + 1, (size) - 1) == 0)

#define CHECK_CHILD(pid)                                  \
    do {                                                  \
        int status = -1;                                  \
        CHECK_INT(waitpid((pid), &status, 0), (pid));     \
        CHECK_INT(status, 0);                             \
    } while (0)

/* Blocks of 1 MiB or more get mappings of their own, and smaller ones come from the heap. */
static inline void adopt_start(void) {
    const char *by = getenv("ADOPT_BY");
    by_window = by != NULL && strcmp(by, "window") == 0;
    mallopt(M_MMAP_THRESHOLD, MiB);
    check_start();
}

#endif
