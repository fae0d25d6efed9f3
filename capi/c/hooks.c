/* What libc's system calls do where they meet adopted memory: the same as on private memory. */

#include <errno.h>
#include <linux/sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>

#include "adoption.h"

#ifdef __x86_64__

/* Old headers lack these. */
enum { ADVICE_DONTNEED_LOCKED = 24, ADVICE_COLLAPSE = 25, REMAP_DONTUNMAP = 4, CLONE3 = 435 };

enum { PIECE = 2 << 20, READ_WRITE = PROT_READ | PROT_WRITE, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS };

static word carry_out(const struct system_call *call)
{
    const word *a = call->args;
    return kernel(call->number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static word end_of(word start, word size) { return page_up((word)((uintptr_t)start + (uintptr_t)size)); }

/* Gives private memory at an address the attributes of a range. */
static void copy_attributes(word to, const struct range *range)
{
    word size = range->end - range->start;

    if (range->protection != READ_WRITE)
        KERNEL(SYS_mprotect, to, size, range->protection);
    if (range->dont_fork)
        KERNEL(SYS_madvise, to, size, MADV_DONTFORK);
    if (range->wipe_on_fork)
        KERNEL(SYS_madvise, to, size, MADV_WIPEONFORK);
}

/* Turns adopted pages into private ones, a piece at a time so that memory does not double. Nobody may
 * use them meanwhile. Mapped in place, they join their neighbours in one mapping, as mremap demands. */
static bool make_private(word start, word end)
{
    struct range *first, *last;

    while (gompi_isolate(start, end, &first, &last)) {
        if (first == last)
            return true;
        word piece_end = first->end - first->start > PIECE ? first->start + PIECE : first->end;
        if (!gompi_file_is_open() || !gompi_isolate(first->start, piece_end, &first, &last))
            return false;
        struct range piece = *first;
        if (failed(KERNEL(SYS_mmap, piece.start, piece.end - piece.start, READ_WRITE, ANONYMOUS | MAP_FIXED, -1)))
            return false;
        if (!gompi_read_file(piece.start, piece.start, piece.end)) {
            gompi_map_file(piece.start, piece.end, piece.protection, MAP_SHARED);
            return false;
        }
        copy_attributes(piece.start, &piece);
        gompi_discard(piece.start, piece.end);
        gompi_remove(first, last);
    }
    return false;
}

/* Carries out a call that, if it succeeds, takes away the pages between start and end. */
static word unmap(const struct system_call *call, word start, word end)
{
    struct range *first, *last;

    if (!gompi_isolate(start, end, &first, &last))
        return call->number == SYS_brk ? KERNEL(SYS_brk, 0) : -ENOMEM;
    word result = carry_out(call);
    if (call->number == SYS_brk ? result != call->args[0] : failed(result)) {
        gompi_reconcile(); /* a fixed mmap that fails may have unmapped all the same */
    } else if (first != last) {
        gompi_remove(first, last);
        gompi_discard(start, end);
    }
    return result;
}

static word remap(const struct system_call *call, word start, word end)
{
    word size = call->args[2], flags = call->args[3], to = call->args[4];

    if (!(flags & (MREMAP_FIXED | REMAP_DONTUNMAP)) && size > 0 && end_of(start, size) <= end)
        return unmap(call, end_of(start, size), end);
    if (!make_private(start, end))
        return -ENOMEM;
    return flags & MREMAP_FIXED && to % PAGE == 0 && to < end_of(to, size) ? unmap(call, to, end_of(to, size)) : carry_out(call);
}

static word protect(const struct system_call *call, word start, word end)
{
    struct range *range, *last;

    if (!gompi_isolate(start, end, &range, &last))
        return -ENOMEM;
    word result = carry_out(call);
    for (; result == 0 && range < last; range++)
        range->protection = (int)call->args[2];
    return result;
}

/* Gives advice to the pages between start and end that are not in the ranges. */
static word advise_gaps(word start, word end, int advice, const struct range *range, const struct range *last)
{
    word result = 0;

    for (; result == 0 && range < last; start = range++->end)
        result = KERNEL(SYS_madvise, start, range->start - start, advice);
    return result == 0 ? KERNEL(SYS_madvise, start, end - start, advice) : result;
}

static word advise(const struct system_call *call, word start, word end)
{
    int advice = (int)call->args[2];
    struct range *range, *last;
    word result;

    if (!gompi_isolate(start, end, &range, &last))
        return -EAGAIN;
    if (range == last)
        return carry_out(call);
    switch (advice) {
    case MADV_DONTNEED:
    case MADV_FREE:
    case ADVICE_DONTNEED_LOCKED:
        /* A hole in the file reads as zeros, so the pages can stay adopted. ENOMEM only says that
         * some of the pages are not mapped. */
        result = KERNEL(SYS_madvise, start, end - start, advice == MADV_FREE ? MADV_DONTNEED : advice);
        for (; (result == 0 || result == -ENOMEM) && range < last; range++)
            if (KERNEL(SYS_madvise, range->start, range->end - range->start, MADV_REMOVE) != 0)
                gompi_discard(range->start, range->end);
        return result;
    case MADV_DONTFORK:
    case MADV_DOFORK:
        for (result = carry_out(call); result == 0 && range < last; range++)
            range->dont_fork = advice == MADV_DONTFORK;
        return result;
    case MADV_WIPEONFORK:
    case MADV_KEEPONFORK:
        for (result = advise_gaps(start, end, advice, range, last); result == 0 && range < last; range++)
            range->wipe_on_fork = advice == MADV_WIPEONFORK;
        return result;
    case MADV_REMOVE:
        return -EINVAL;
    default:
        /* The rest, up to the newest that we know, means the same for both kinds of memory. */
        return advice <= ADVICE_COLLAPSE || make_private(start, end) ? carry_out(call) : -EAGAIN;
    }
}

static word attach_over(const struct system_call *call, word start, word end)
{
    word result = carry_out(call);

    (void)start, (void)end;
    gompi_reconcile(); /* the call does not say how large the segment is */
    return result;
}

static bool copy_for_child(word to, const struct range *range)
{
    if (range->dont_fork || range->wipe_on_fork)
        return true;
    if (gompi_file_is_open())
        return gompi_read_file(to, range->start, range->end);
    if (!(range->protection & PROT_READ))
        return false;
    memcpy((void *)to, (void *)range->start, (size_t)(range->end - range->start));
    return true;
}

/* The parent copies all adopted memory, and the child moves the copy into place. */
static word fork_with_copy(const struct system_call *call)
{
    struct range *range, *last = gompi_table.ranges + gompi_table.count;
    word size = 0, result = 0, at;

    for (range = gompi_table.ranges; range < last; range++)
        size += range->end - range->start;
    word copy = KERNEL(SYS_mmap, NULL, size, READ_WRITE, ANONYMOUS | MAP_NORESERVE, -1);
    if (failed(copy))
        return -ENOMEM;
    for (range = gompi_table.ranges, at = copy; range < last; at += range->end - range->start, range++) {
        if (!copy_for_child(at, range))
            result = -ENOMEM;
        copy_attributes(at, range);
    }
    if (result != 0 || (result = carry_out(call)) != 0) {
        KERNEL(SYS_munmap, copy, size);
        return result;
    }
    for (range = gompi_table.ranges, at = copy; range < last; at += size, range++) {
        size = range->end - range->start;
        if (!range->dont_fork && failed(KERNEL(SYS_mremap, at, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, range->start)))
            KERNEL(SYS_exit_group, 127); /* it would write to its parent's memory */
    }
    gompi_table.count = 0;
    return 0;
}

/* Calls function(call) with the stack pointer at top. A stack that came from malloc may be adopted,
 * and parent and child must not both run on it. */
word gompi_on_stack(const struct system_call *call, word (*function)(const struct system_call *), char *top);
__asm__(".pushsection .text; .hidden gompi_on_stack; .globl gompi_on_stack\n"
        "gompi_on_stack: push %rbx; mov %rsp, %rbx; mov %rdx, %rsp; call *%rsi; mov %rbx, %rsp; pop %rbx; ret\n"
        ".popsection");

static word fork_process(const struct system_call *call, word start, word end)
{
    static _Alignas(16) char stack[32 << 10];
    struct system_call plain = *call;
    bool sets_id = call->number == SYS_clone && call->args[0] & CLONE_CHILD_SETTID;

    (void)start, (void)end;
    /* The child sets its stack and its thread id itself, when it has memory of its own. */
    plain.args[0] &= ~(word)(sets_id ? CLONE_CHILD_SETTID : 0);
    if (call->number == SYS_clone)
        plain.args[1] = 0;
    word result = gompi_table.count == 0 ? carry_out(&plain) : gompi_on_stack(&plain, fork_with_copy, stack + sizeof stack);
    if (result == 0 && sets_id)
        *(int *)call->args[3] = (int)KERNEL(SYS_gettid);
    if (result == 0)
        gompi_use_file(-1, 0);
    return result;
}

/* libc's syscall function cannot return on another stack, so a clone3 with one is nobody's call. */
static bool forks(const struct system_call *call)
{
    enum { FLAGS, STACK = 5, LEAST_SIZE = 64 };
    const uint64_t *arguments = (const uint64_t *)call->args[0];

    if (call->number == CLONE3)
        return arguments != NULL && call->args[1] >= LEAST_SIZE && !(arguments[FLAGS] & CLONE_VM) && arguments[STACK] == 0;
    return call->number == SYS_fork || !(call->args[0] & CLONE_VM);
}

static bool changes_inheritance(int advice)
{
    return advice == MADV_DONTFORK || advice == MADV_DOFORK || advice == MADV_WIPEONFORK || advice == MADV_KEEPONFORK ||
           advice == MADV_DONTDUMP || advice == MADV_DODUMP;
}

typedef word handler(const struct system_call *call, word start, word end);

/* Returns null for a call that cannot concern adopted memory. */
static handler *handler_for(const struct system_call *call, word *start, word *end)
{
    const word *args = call->args;
    handler *handle = unmap;

    *start = args[0];
    *end = end_of(args[0], args[1]);
    switch (call->number) {
    case SYS_fork:
    case SYS_clone:
    case CLONE3:
        return forks(call) ? fork_process : NULL;
    case SYS_shmat:
        return args[2] & SHM_REMAP ? attach_over : NULL;
    case SYS_brk:
        *start = page_up(args[0]);
        *end = args[0] == 0 ? 0 : page_up(KERNEL(SYS_brk, 0));
        break;
    case SYS_mmap:
        handle = args[3] & MAP_FIXED ? unmap : NULL;
        break;
    case SYS_munmap:
        break;
    case SYS_mprotect:
        handle = protect;
        break;
    case SYS_madvise:
        if (changes_inheritance((int)args[2]))
            __atomic_add_fetch(&gompi_table.advice, 1, __ATOMIC_RELAXED);
        handle = advise;
        break;
    case SYS_mremap:
        if (args[3] & MREMAP_FIXED && *start % PAGE == 0 && *start < *end && gompi_may_be_adopted(args[4], end_of(args[4], args[2])))
            return remap;
        handle = remap;
        break;
    default:
        return NULL;
    }
    return *start % PAGE == 0 && gompi_may_be_adopted(*start, *end) ? handle : NULL;
}

/* Either makes the call and has libc go on after its instruction, or leaves the call to libc. */
void gompi_hook(struct system_call *call)
{
    enum { INSTRUCTION_SIZE = 2 };
    word start, end;
    handler *handle = handler_for(call, &start, &end);

    if (handle == NULL)
        return;
    uint64_t signals = gompi_lock_table();
    if (gompi_table.count > 0 && !gompi_patches_intact())
        gompi_reconcile();
    word result = handle(call, start, end);
    gompi_unlock_table(signals);
    if (call->number == SYS_clone && result == 0 && call->args[1] != 0)
        call->stack = call->args[1];
    call->number = result;
    call->resume += INSTRUCTION_SIZE;
}

#endif
