/* The direct door: a call of compiled Go on the thread's own stack. docs/doors.md explains.
 *
 * A thread that has been through cgo keeps its g0 in thread-local storage, with the bounds of the
 * thread's C stack. Go runs there as the runtime's own system-stack code does. Package door opens
 * this way only for the releases of Go whose layouts and registers these are. */

#ifndef GOMPI_DIRECT_H
#define GOMPI_DIRECT_H

#include "host.h"

#if defined __x86_64__

struct goroutine {
    uintptr_t stack_low, stack_high;
};

/* Returns the thread's g0, or null if this call must take the ordinary door. */
static inline struct goroutine *direct_goroutine(const struct frame *frame)
{
    enum { STACK_NEEDED = 40 << 10 }; /* by Go, and by C beneath it */
    uintptr_t here = (uintptr_t)frame;
    struct goroutine *g;

    if (!LIKELY(gompi_host.stubs != NULL))
        return NULL;
    __asm__ volatile("mov %%fs:(%1), %0" : "=r"(g) : "r"(gompi_host.goroutine_slot));
    return LIKELY(g != NULL && here < g->stack_high && here - STACK_NEEDED > g->stack_low) ? g : NULL;
}

/* Tells unwinders where the caller's frame is while Go runs. It needs a frame pointer, which build.sh sees to.
 *
 * No unwinder comes out of Go's frames with both registers right. gdb follows Go's tables, which leave out
 * the frame pointer, so its rbp is still an inner frame's. perf follows frame pointers, and its rsp is too
 * low. This DWARF expression serves both: (rbp > rsp ? rbp : the rbp that Go saved at rsp - 16) + 16.
 * It multiplies in place of branching, which valgrind cannot read. */
#define FRAME_ADDRESS_BEHIND_GO                                                           \
    ".cfi_escape 0x0f, 20\n"                                                              \
    ".cfi_escape 0x76, 0, 0x77, 0, 0x2b, 0x76, 0, 0x1e\n"          /* (rbp > rsp) * rbp */ \
    ".cfi_escape 0x76, 0, 0x77, 0, 0x2c, 0x77, 0x70, 0x06, 0x1e\n" /* (rbp <= rsp) * the saved one */ \
    ".cfi_escape 0x22, 0x40, 0x22\n"                               /* their sum, plus 16 */

/* Calls a Go function of a frame.
 *
 * The word pushed is the callee's, to spill its argument in. No red zone lies there, since
 * every user of this also makes calls of its own. Go preserves no register but the frame pointer. */
__attribute__((always_inline)) static inline struct go_results
call_go(struct goroutine *g, const struct go_function *function, struct frame *frame)
{
    register struct goroutine *r14 __asm__("r14") = g;
    struct go_results results = {.first = (word)frame};

    __asm__ volatile("push %%rax\n"
                     "lea -16(%%rsp), %%rsi\n"
                     "mov %%rsi, %c[record](%%rax)\n"
                     "xorps %%xmm15, %%xmm15\n"
                     ".cfi_remember_state\n" FRAME_ADDRESS_BEHIND_GO
                     "call *(%%rdx)\n"
                     ".cfi_restore_state\n"
                     "pop %%rcx"
                     : "+a"(results.first), "=b"(results.second), "+d"(function), "+r"(r14)
                     : [record] "i"(offsetof(struct frame, record))
                     : "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r15", "xmm0", "xmm1", "xmm2", "xmm3",
                       "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
                       "xmm15", "cc", "memory");
    return results;
}

/* The same where the runtime must not be touched. The g is a dummy, which is the g0 of its own m. */
static inline struct go_results call_go_without_runtime(const struct go_function *function, struct frame *frame)
{
    static void *m[1], *g[] = {[6] = m}; /* the offsets of internal/door/direct_amd64.s */

    m[0] = g;
    __asm__ volatile("mov %0, %%fs:(%1)" : : "r"(g), "r"(gompi_host.goroutine_slot) : "memory");
    return call_go((struct goroutine *)g, function, frame);
}

#else

static inline struct goroutine *direct_goroutine(const struct frame *frame)
{
    (void)frame;
    return NULL;
}

static inline struct go_results call_go(struct goroutine *g, const struct go_function *function, struct frame *frame)
{
    (void)g, (void)function, (void)frame;
    __builtin_unreachable();
}

static inline struct go_results call_go_without_runtime(const struct go_function *function, struct frame *frame)
{
    return call_go(NULL, function, frame);
}

#endif

#endif
