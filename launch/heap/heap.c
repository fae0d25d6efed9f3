/* A record of the blocks that malloc has handed out, which mpiexec --check preloads into each rank.
 * The checker asks it where a buffer's allocation ends, and whether that has been freed. Every request
 * goes on to the allocator that the program would have used. */

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <search.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* The checker reads this as a check.Block. */
struct block {
    uintptr_t start, size, serial;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks; /* a tree of tsearch, without overlaps */
static uintptr_t last_serial;

/* While this is set, the thread's requests are those of the tree or of dlsym, and are not recorded. */
static _Thread_local bool busy __attribute__((tls_model("initial-exec")));

static void enter(void)
{
    busy = true;
    pthread_mutex_lock(&lock);
}

static void leave(void)
{
    pthread_mutex_unlock(&lock);
    busy = false;
}

__attribute__((constructor)) static void guard_forks(void) { pthread_atfork(enter, leave, leave); }

/* Returns the next definition of a function, or null if dlsym itself is asking, which it can bear. */
static void *next(void **known, const char *name)
{
    static _Thread_local volatile bool looking __attribute__((tls_model("initial-exec")));
    void *function = __atomic_load_n(known, __ATOMIC_RELAXED);

    if (function == NULL && !looking) {
        looking = true;
        __atomic_store_n(known, function = dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
        looking = false;
    }
    return function;
}

#define NEXT(name) ({ static void *known; (__typeof__(&name))next(&known, #name); })

/* Blocks that overlap are equal, so a search for one byte finds the block that holds it. */
static int compare(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

/* Removes the blocks that overlap a range, and returns the serial number of one, or 0. */
static uintptr_t remove_blocks(struct block range)
{
    for (struct block **found; (found = tfind(&range, &blocks, compare)) != NULL;) {
        struct block *old = *found;
        range.serial = old->serial;
        tdelete(old, &blocks, compare);
        free(old);
    }
    return range.serial;
}

static void *record(void *memory, size_t size, uintptr_t serial)
{
    if (memory == NULL || size == 0 || busy)
        return memory;
    enter();
    struct block block = {(uintptr_t)memory, size, serial != 0 ? serial : ++last_serial}, *kept = malloc(sizeof block);
    remove_blocks(block); /* which an allocator's own interface may have freed */
    if (kept != NULL) {
        *kept = block;
        if (tsearch(kept, &blocks, compare) == NULL)
            free(kept);
    }
    leave();
    return memory;
}

static uintptr_t forget(void *memory)
{
    if (memory == NULL || busy)
        return 0;
    enter();
    uintptr_t serial = remove_blocks((struct block){(uintptr_t)memory, 1, 0});
    leave();
    return serial;
}

void *malloc(size_t size)
{
    void *(*allocate)(size_t) = NEXT(malloc);
    return allocate != NULL ? record(allocate(size), size, 0) : NULL;
}

void *calloc(size_t count, size_t size)
{
    void *(*allocate)(size_t, size_t) = NEXT(calloc);
    return allocate != NULL ? record(allocate(count, size), count * size, 0) : NULL;
}

void *realloc(void *memory, size_t size)
{
    uintptr_t start = (uintptr_t)memory, serial = forget(memory);
    void *moved = NEXT(realloc)(memory, size);
    return record(moved, size, (uintptr_t)moved == start ? serial : 0);
}

void *memalign(size_t alignment, size_t size) { return record(NEXT(memalign)(alignment, size), size, 0); }

void *aligned_alloc(size_t alignment, size_t size) { return record(NEXT(aligned_alloc)(alignment, size), size, 0); }

int posix_memalign(void **memory, size_t alignment, size_t size)
{
    int failure = NEXT(posix_memalign)(memory, alignment, size);

    if (failure == 0)
        record(*memory, size, 0);
    return failure;
}

void free(void *memory)
{
    void (*release)(void *) = NEXT(free);

    forget(memory);
    if (release != NULL)
        release(memory);
}

/* Returns the block that holds an address, or zeros. The result lasts until the next call. */
const struct block *gompi_block_at(uintptr_t address)
{
    static struct block result;

    enter();
    struct block **found = tfind(&(struct block){address, 1, 0}, &blocks, compare);
    result = found != NULL ? **found : (struct block){0};
    leave();
    return &result;
}
