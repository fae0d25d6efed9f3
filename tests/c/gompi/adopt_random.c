/* Random changes do to adopted memory what they do to a private twin, and peers always read the truth.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1 ADOPT_BY=window
 */
#include "adopt.h"

enum { PAGES = 96, SIZE = PAGES * PAGE, READ_WRITE = PROT_READ | PROT_WRITE, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS };
enum { WRITE, DISCARD, REPLACE, PROTECT, MOVE, INHERIT, CHANGES, FORK = CHANGES, EXCHANGE };

static char *block, *twin;

static void change(int kind, char *at, size_t size, uint64_t seed) {
    char *away;
    switch (kind) {
    case WRITE:
        fill_pattern(at + 1, size - 2, seed);
        break;
    case DISCARD:
        CHECK_INT(madvise(at, size, MADV_DONTNEED), 0);
        break;
    case REPLACE:
        CHECK(mmap(at, size, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0) == at);
        break;
    case PROTECT:
        CHECK_INT(mprotect(at, size, PROT_NONE) | madvise(at, PAGE, MADV_DONTNEED) | mprotect(at, size, READ_WRITE), 0);
        break;
    case MOVE: /* the first page to the last */
        away = mremap(at, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, at + size - PAGE);
        CHECK(away != MAP_FAILED && mmap(at, PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0) == at);
        break;
    case INHERIT:
        CHECK_INT(madvise(at, size, seed % 8 == 0 ? MADV_WIPEONFORK : MADV_KEEPONFORK), 0);
        break;
    }
}

int main(void) {
    uint64_t random = 1;
    int met_adopted = 0;
    adopt_start();
    block = aligned_alloc(PAGE, SIZE), twin = mmap(NULL, SIZE, READ_WRITE, ANONYMOUS, -1, 0);
    for (int step = 0; step < 600; step++) {
        size_t pages = 2 + next_random(&random) % 8, size = pages * PAGE, offset = next_random(&random) % (PAGES - pages) * PAGE;
        int kind = (int)(next_random(&random) % (EXCHANGE + 1));
        check_context("step %d, kind %d", step, kind);
        if (step % 150 == 0) {
            CHECK_INT(madvise(block, SIZE, MADV_KEEPONFORK) | madvise(twin, SIZE, MADV_KEEPONFORK), 0);
            fill_pattern(twin, SIZE, adopt(block, SIZE));
        } else if (kind == EXCHANGE) {
            fill_pattern(twin + offset, size, exchange(block + offset, size));
        } else if (kind == FORK) {
            pid_t child = fork();
            if (child == 0) _exit(!CHECK_BYTES(block, twin, SIZE) || memset(block, 1, SIZE) != block);
            CHECK_CHILD(child);
        } else {
            met_adopted += adopted_bytes(block + offset, size) > 0;
            change(kind, block + offset, size, random), change(kind, twin + offset, size, random);
        }
        CHECK_BYTES(block, twin, SIZE);
    }
    CHECK(met_adopted > 100);
    return check_finish();
}
