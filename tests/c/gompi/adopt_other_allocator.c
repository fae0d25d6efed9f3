/* Nothing is adopted in a process that has an allocator of its own, even from the heap.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1
 * env: GOMPI_HOSTS=1 ADOPT_BY=window
 */
#include "adopt.h"

enum { SIZE = 32 * PAGE };

/* A block's size lies before it, and it is never used again. */
void *memalign(size_t alignment, size_t size) {
    static char lock;
    alignment = alignment < 16 ? 16 : alignment;
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) continue;
    uintptr_t start = (uintptr_t)sbrk((intptr_t)(size + alignment + sizeof size));
    __atomic_clear(&lock, __ATOMIC_RELEASE);
    size_t *block = (size_t *)((start + sizeof size + alignment - 1) & -alignment);
    block[-1] = size;
    return block;
}

void *malloc(size_t size) { return memalign(16, size); }
void *calloc(size_t count, size_t size) { return memalign(16, count * size); }
int posix_memalign(void **block, size_t alignment, size_t size) { return *block = memalign(alignment, size), 0; }
void free(void *block) { (void)block; }

void *realloc(void *block, size_t size) {
    size_t old = block ? ((size_t *)block)[-1] : 0;
    return block ? memcpy(memalign(16, size), block, old < size ? old : size) : memalign(16, size);
}

int main(void) {
    char *block = malloc(SIZE);
    adopt_start();
    CHECK_LEFT_ALONE(block, SIZE);
    OK(MPI_Alloc_mem(SIZE, MPI_INFO_NULL, &block));
    CHECK_LEFT_ALONE(block, SIZE);
    OK(MPI_Free_mem(block));
    return check_finish();
}
