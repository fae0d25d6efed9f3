/* Adopted memory: pages of the program's that the library has moved into the job's file, where other
 * ranks can map them. Package shmem decides what to adopt. These files move it, and keep it behaving
 * as private memory does. docs/single-copy.md lists the hazards.
 *
 * All but gompi_patch_libc may run on any thread and in a signal handler. */

#ifndef GOMPI_ADOPTION_H
#define GOMPI_ADOPTION_H

#include "host.h"

#ifdef __x86_64__

#pragma GCC visibility push(hidden)

enum { PAGE = 4096, MAX_RANGES = 4096, MAX_MARKS = 32 };

/* Adopted pages that have the same attributes. */
struct range {
    word start, end;
    int protection;
    bool dont_fork, wipe_on_fork;
};

/* Eight bytes of libc's code, as they are while the hooks work. */
struct mark {
    const void *at;
    uint64_t bytes;
};

/* Go reads this as shmem's table. */
struct table {
    /* The lock: odd while somebody changes the table, or memory in it. A reader that finds the same
     * even value before and after has seen the truth. */
    uint32_t version;
    int count, mark_count;
    uint32_t releases; /* how often ranges have been removed */
    uint32_t advice;   /* how often the program has changed what fork or a core dump does with memory */
    struct mark marks[MAX_MARKS];
    struct range ranges[MAX_RANGES]; /* sorted and disjoint */
};

extern struct table gompi_table;

/* A system call that libc is about to make. */
struct system_call {
    word number, args[6];
    word resume; /* the address of its instruction */
    word stack;
};

/* The kernel's own convention: no errno, and no way through libc's hooked wrappers. */
static inline word kernel(word number, word a, word b, word c, word d, word e, word f)
{
    register word r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
    return number;
}

#define KERNEL(...) KERNEL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define KERNEL_PADDED(number, a, b, c, d, e, f, ...) kernel(number, (word)(a), (word)(b), (word)(c), (word)(d), (word)(e), (word)(f))

static inline bool failed(word result) { return (uintptr_t)result > -4096UL; }
static inline word page_up(word address) { return (word)(((uintptr_t)address + PAGE - 1) & -PAGE); }

/* patch.c */
bool gompi_patch_libc(void);
bool gompi_patches_intact(void);

/* hooks.c */
void gompi_hook(struct system_call *call);

/* ranges.c. All but the first two need the lock. */
bool gompi_may_be_adopted(word start, word end);
uint64_t gompi_lock_table(void);
void gompi_unlock_table(uint64_t signals);
/* Splits ranges at start and end, and gives the ranges between. It fails if the table is full. */
bool gompi_isolate(word start, word end, struct range **first, struct range **last);
void gompi_insert(struct range range);
void gompi_remove(struct range *first, struct range *last);

/* backing.c. All need the lock. */
void gompi_use_file(int fd, word base);
bool gompi_file_is_open(void);
bool gompi_write_file(word start, word end);
bool gompi_map_file(word start, word end, int protection, int flags);
void gompi_discard(word start, word end);
bool gompi_next_data(word *start, word *end, word limit);
bool gompi_read_file(word to, word start, word end);
void gompi_reconcile(void);

#pragma GCC visibility pop

#endif
#endif
