/* Taking a signal from the alternate stack to the thread's own.
 *
 * The kernel has pushed a frame with the interrupted registers. It is copied to where the kernel would
 * have put it without SA_ONSTACK, or, if the thread was on a goroutine, to where it left its own stack. The
 * handler returns through the copy. So it has all the room that it expects, a conservative collector finds the
 * registers and the stack in one piece, and the alternate stack is free for the next signal. */

#include <ucontext.h>

#include "host.h"

#if defined __x86_64__
enum { RETURN_ADDRESS_SIZE = 8 }; /* on the stack, at a function's entry */

static char *interrupted_at(const ucontext_t *context) { return (char *)context->uc_mcontext.gregs[REG_RSP]; }

static char *frame_of(siginfo_t *info, ucontext_t *context)
{
    (void)info;
    return (char *)context - RETURN_ADDRESS_SIZE;
}

static _Noreturn void run_in_copy(int number, siginfo_t *info, ucontext_t *context, ptrdiff_t distance, void *restorer)
{
    (void)restorer; /* it is in the frame */
    if (context->uc_mcontext.fpregs != NULL)
        context->uc_mcontext.fpregs = (fpregset_t)((char *)context->uc_mcontext.fpregs + distance);
    __asm__ volatile("mov %0, %%rsp; jmp gompi_run_handler" : : "r"(frame_of(info, context)), "D"(number), "S"(info), "d"(context) : "memory");
    __builtin_unreachable();
}
#elif defined __aarch64__
enum { RETURN_ADDRESS_SIZE = 0 };

static char *interrupted_at(const ucontext_t *context) { return (char *)context->uc_mcontext.sp; }

static char *frame_of(siginfo_t *info, ucontext_t *context)
{
    (void)context;
    return (char *)info;
}

static _Noreturn void run_in_copy(int number, siginfo_t *info, ucontext_t *context, ptrdiff_t distance, void *restorer)
{
    /* Long vector registers lie outside the context, at an address that one of its records holds. */
    for (struct _aarch64_ctx *record = (void *)context->uc_mcontext.__reserved; record->magic != 0;
         record = (void *)((char *)record + record->size))
        if (record->magic == EXTRA_MAGIC)
            ((struct extra_context *)record)->datap += (uint64_t)distance;

    register word x0 __asm__("x0") = number, x1 __asm__("x1") = (word)info, x2 __asm__("x2") = (word)context;
    register word x3 __asm__("x3") = (word)context->uc_mcontext.regs[29], x4 __asm__("x4") = (word)restorer;
    __asm__ volatile("mov sp, x1; mov x29, x3; mov x30, x4; b gompi_run_handler" : : "r"(x0), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
    __builtin_unreachable();
}
#endif

static bool within(const stack_t *stack, const char *address) { return (size_t)(address - (char *)stack->ss_sp) < stack->ss_size; }

/* Returns the lowest address in use on the thread's own stack. */
static char *end_of_own_stack(char *interrupted)
{
    enum { RED_ZONE = 128, CGO_FRAMES = 2 << 10, DEEPEST = 8 << 20 };
    char *left = gompi_left_stack_at;

    /* Go comes back to this stack for calls of C and for the runtime's work. Goroutines' are far away. */
    if (left != NULL && (size_t)(left + CGO_FRAMES - interrupted) > DEEPEST)
        return left - CGO_FRAMES;
    return interrupted - RED_ZONE;
}

void gompi_deliver(int number, siginfo_t *info, void *context)
{
    enum { ALIGNMENT = 64 }; /* of the vector registers */
    const stack_t *alternate = &((ucontext_t *)context)->uc_stack;
    char *frame = frame_of(info, context);

    /* Under dlopen, a later handler may find this one by libc's sigaction, and call it. */
    if ((char *)__builtin_dwarf_cfa() != frame + RETURN_ADDRESS_SIZE)
        return gompi_call_handler(number, info, context);
    if (!within(alternate, frame) || within(alternate, interrupted_at(context)))
        return gompi_run_handler(number, info, context);

    char *end = (char *)alternate->ss_sp + alternate->ss_size;
    ptrdiff_t distance = (end_of_own_stack(interrupted_at(context)) - sizeof(word) - end) & -ALIGNMENT;
    /* Not memcpy, which a sanitizer would check. */
    for (volatile word *from = (word *)frame; (char *)(from + 1) <= end; from++)
        *(volatile word *)((char *)from + distance) = *from;
    run_in_copy(number, (siginfo_t *)((char *)info + distance), (ucontext_t *)((char *)context + distance), distance,
                __builtin_return_address(0));
}
