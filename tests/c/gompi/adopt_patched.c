/* If somebody else patches libc's munmap, nothing is adopted, and what was is given back.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1
 * env: GOMPI_HOSTS=1 ADOPT_BY=window
 * env: GOMPI_HOSTS=1 PATCH=first
 * env: GOMPI_HOSTS=1 ADOPT_BY=window PATCH=first
 * flags: -ldl
 */
#include "adopt.h"

#include <dlfcn.h>

enum { SIZE = 2 * MiB };

static long raw_munmap(void *address, size_t size) {
    long result = SYS_munmap;
    __asm__ volatile("syscall" : "+a"(result) : "D"(address), "S"(size) : "rcx", "r11", "memory");
    return result;
}

static void patch(void) {
    char *entry = dlsym(RTLD_NEXT, "munmap");
    long (*target)(void *, size_t) = raw_munmap;
    CHECK_INT(mprotect(page_down(entry), 2 * PAGE, PROT_READ | PROT_WRITE | PROT_EXEC), 0);
    memcpy(mempcpy(mempcpy(entry, "\x48\xb8", 2), &target, 8), "\xff\xe0", 2); /* movabs to rax, and jump there */
}

int main(void) {
    char *kept = malloc(SIZE), *freed = malloc(SIZE), *place = page_down(freed);
    adopt_start();
    if (getenv("PATCH") != NULL) {
        patch();
        CHECK_LEFT_ALONE(kept, SIZE / 16);
        return check_finish();
    }
    uint64_t seed = adopt(kept, SIZE);
    adopt(freed, SIZE);
    patch();
    free(freed);
    CHECK(mmap(place, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == place);
    fill_pattern(place, SIZE, 1);
    pid_t child = fork();
    if (child == 0) _exit(!CHECK_PATTERN(place, SIZE, 1) || !CHECK_PATTERN(kept, SIZE, seed));
    CHECK_CHILD(child);

    exchange(place + PAGE, SIZE - PAGE);
    CHECK_INT(adopted_bytes(kept, SIZE), 0);
    CHECK_PATTERN(kept, SIZE, seed);
    CHECK_INT(madvise(page_up(kept), PAGE, MADV_DONTNEED), 0);
    CHECK_ZEROS(page_up(kept), PAGE);
    CHECK_LEFT_ALONE(kept, SIZE / 16);
    return check_finish();
}
