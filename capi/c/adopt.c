/* The services by which Go adopts memory. shmem/mover.go calls them. */

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "adoption.h"

/* (size, alignment) */
static word allocate(const word *args)
{
    void *block;
    return posix_memalign(&block, (size_t)args[1], (size_t)args[0]) == 0 ? (word)block : 0;
}

/* (address, size or 0). Once glibc has unmapped a freed block, it serves the next ones of that size from its heap. It misses
 * that for an aligned block, which is smaller than what was asked for, so an unaligned one teaches it. */
static word release(const word *args)
{
    enum { LEAST_MAPPED = 120 << 10, MOST_KEPT = 32 << 20, SLACK = 12 << 10 };
    size_t size = (size_t)args[1];

    free((void *)args[0]);
    if (size >= LEAST_MAPPED && size < MOST_KEPT) {
        void *volatile lesson = malloc(size + SLACK);
        free(lesson);
    }
    return 0;
}

#ifdef __x86_64__

enum { PIECE_PAGES = 512, ADVICE_POPULATE_WRITE = 23 };

/* What Go says of the pages to move. */
enum { FROM_FILE = 1, ONLY_IF_ALONE = 2 };

/* glibc's malloc hands out next the block that was freed last, so this sees through wrappers that
 * lead to it, and through a program's own stubs, which comparing addresses would not. */
static bool uses_glibc_malloc(void)
{
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    void *(*glibc_malloc)(size_t) = libc ? dlsym(libc, "__libc_malloc") : NULL;
    void (*glibc_free)(void *) = libc ? dlsym(libc, "__libc_free") : NULL;
    volatile uintptr_t freed = 0;

    if (glibc_malloc == NULL || glibc_free == NULL)
        return false;
    for (int i = 0; i < 2; i++) { /* the first round may fill the thread's cache */
        freed = (uintptr_t)malloc(1);
        free((void *)freed);
    }
    void *next = glibc_malloc(1);
    bool same = (uintptr_t)next == freed;
    glibc_free(next);
    return same;
}

/* The first object is the program, which is never unloaded. Its last segment has its variables. */
static int find_variables(struct dl_phdr_info *program, size_t size, void *bounds)
{
    (void)size;
    for (const ElfW(Phdr) *segment = program->dlpi_phdr; segment < program->dlpi_phdr + program->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) {
            word start = (word)(program->dlpi_addr + segment->p_vaddr), *both = bounds;
            both[0] = both[0] ? both[0] : start & -PAGE;
            both[1] = page_up(start + (word)segment->p_memsz);
        }
    }
    return 1;
}

static word table(const word *args)
{
    (void)args;
    return (word)&gompi_table;
}

/* (descriptor, base, where to put the bounds of the program's variables) */
static word start(const word *args)
{
    if (!uses_glibc_malloc())
        return false;
    dl_iterate_phdr(find_variables, (void *)args[2]);
    gompi_use_file((int)args[0], args[1]);
    if (!gompi_patch_libc())
        return false;
    /* A fork that was under way has passed no hook. It holds malloc's locks, so this waits for it. */
    void *volatile block = malloc(PAGE);
    free(block);
    return true;
}

/* Whether a page has data, by its entry in the kernel's pagemap. One that was only read is the
 * kernel's page of zeros, which is never exclusive. */
static bool has_data(word page, uint64_t entry)
{
    const uint64_t present = 1ULL << 63, swapped = 1ULL << 62, exclusive = 1ULL << 56;
    const char *bytes = (const char *)page;

    if (entry & present && !(entry & exclusive))
        return bytes[0] != 0 || memcmp(bytes, bytes + 1, PAGE - 1) != 0;
    return entry & (present | swapped);
}

/* Returns the end of the run of pages, from the i-th on, that are alike. */
static word end_of_run(const bool *data, word i, word pages)
{
    while (++i < pages && data[i] == data[i - 1])
        continue;
    return i;
}

static word move_pages(word start, word end, bool from_file, word pagemap)
{
    static uint64_t entries[PIECE_PAGES];
    static bool data[PIECE_PAGES];
    word pages = (end - start) / PAGE, size = pages * (word)sizeof *entries, moved = 0;

    if (!gompi_file_is_open() || !gompi_patches_intact() || gompi_table.count == MAX_RANGES ||
        KERNEL(SYS_pread64, pagemap, entries, size, start / PAGE * sizeof *entries) != size)
        return -1;
    for (word i = 0; i < pages; i++)
        moved += data[i] = from_file || has_data(start + i * PAGE, entries[i]);
    for (word i = 0, next; i < pages; i = next) {
        next = end_of_run(data, i, pages);
        if (!data[i])
            gompi_discard(start + i * PAGE, start + next * PAGE); /* it may have been a shadow */
        else if (!gompi_write_file(start + i * PAGE, start + next * PAGE))
            return -1;
    }
    if (!gompi_map_file(start, end, PROT_READ | PROT_WRITE, MAP_SHARED))
        return -1;
    gompi_insert((struct range){.start = start, .end = end, .protection = PROT_READ | PROT_WRITE});
    return moved;
}

/* (start, end, flags, descriptor of the pagemap): adopts up to PIECE_PAGES pages, and returns how many
 * of them had data, or -1. */
static word move(const word *args)
{
    word start = args[0], end = args[1], flags = args[2], stack = (word)__builtin_frame_address(0);

    /* A coroutine's stack may share a page with the buffer, and is written all the while. */
    if (stack > start - 4 * PAGE && stack < end + 4 * PAGE)
        return -1;
    if (flags & ONLY_IF_ALONE && !gompi_hold_own_threads())
        return -1;
    uint64_t signals = gompi_lock_table();
    word moved = move_pages(start, end, flags & FROM_FILE, args[3]);
    gompi_unlock_table(signals);
    if (flags & ONLY_IF_ALONE)
        gompi_release_own_threads();
    return moved;
}

/* Makes all adopted memory private while other threads may be writing it. A private mapping of the
 * file takes the place of the shared one at a stroke, and then gets copies of the pages. */
static word give_back(const word *args)
{
    uint64_t signals = gompi_lock_table();

    (void)args;
    gompi_reconcile();
    for (struct range *range = gompi_table.ranges + gompi_table.count; range-- > gompi_table.ranges && gompi_file_is_open();) {
        if (range->protection != (PROT_READ | PROT_WRITE) || range->dont_fork || range->wipe_on_fork ||
            !gompi_map_file(range->start, range->end, range->protection, MAP_PRIVATE))
            continue;
        for (word start, end = range->start; gompi_next_data(&start, &end, range->end);)
            if (KERNEL(SYS_madvise, start, end - start, ADVICE_POPULATE_WRITE) == 0)
                gompi_discard(start, end);
        gompi_remove(range, range + 1);
    }
    gompi_unlock_table(signals);
    return 0;
}

static word is_alone(const word *args)
{
    bool alone = gompi_hold_own_threads();

    (void)args;
    if (alone)
        gompi_release_own_threads();
    return alone;
}

/* (address, size) */
static word unmap(const word *args) { return munmap((void *)args[0], (size_t)args[1]); }

service *const gompi_adoption[] = {allocate, release, table, start, move, give_back, is_alone, unmap};

#else

static word no_table(const word *args)
{
    (void)args;
    return 0;
}

service *const gompi_adoption[] = {allocate, release, no_table};

#endif
