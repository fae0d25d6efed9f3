/* Keeping Go's runtime and the program out of each other's way. signals.c has the rest. */

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdio_ext.h>

#include "host.h"

/* The runtime divides by zero and overflows in floating point, and expects no trap. The exception
 * flags that it raises are not the program's: Fortran would report them at STOP. */
#if defined __x86_64__
enum { TRAP_MASKS = 0x1f80, EXCEPTION_FLAGS = 0x3f };

static unsigned long raised_flags(void) { return __builtin_ia32_stmxcsr() & EXCEPTION_FLAGS; }

static void set_flags(unsigned long flags)
{
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~(unsigned)EXCEPTION_FLAGS) | (unsigned)flags);
}

static unsigned long enabled_traps(void) { return ~__builtin_ia32_stmxcsr() & TRAP_MASKS; }

static void enable_traps(unsigned long traps)
{
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() | TRAP_MASKS) & ~(unsigned)traps);
}
#elif defined __aarch64__
enum { TRAP_ENABLES = 0x9f00 };

static unsigned long raised_flags(void)
{
    unsigned long flags;
    __asm__ volatile("mrs %0, fpsr" : "=r"(flags));
    return flags;
}

static void set_flags(unsigned long flags) { __asm__ volatile("msr fpsr, %0" : : "r"(flags)); }

static unsigned long control_register(void)
{
    unsigned long value;
    __asm__ volatile("mrs %0, fpcr" : "=r"(value));
    return value;
}

static unsigned long enabled_traps(void) { return control_register() & TRAP_ENABLES; }

static void enable_traps(unsigned long traps)
{
    __asm__ volatile("msr fpcr, %0" : : "r"((control_register() & ~(unsigned long)TRAP_ENABLES) | traps));
}
#endif

static PER_THREAD bool introduced;
/* The runtime unblocks some signals, SIGCHLD among them, in a thread that it sees for the first time. */
static PER_THREAD sigset_t blocked_at_first;

static void introduce_thread(void)
{
    introduced = true;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked_at_first);
    if (!gompi_started)
        gompi_start_runtime();
    gompi_prepare_signal_stack();
}

struct manners gompi_before_go(void)
{
    struct manners before = {.traps = enabled_traps(), .flags = raised_flags(), .first_call = !introduced};

    if (before.traps)
        enable_traps(0); /* which the runtime's threads inherit */
    if (before.first_call)
        introduce_thread();
    before.left_stack_at = gompi_leave_stack(__builtin_frame_address(0));
    return before;
}

void gompi_after_go(struct manners before)
{
    if (raised_flags() != before.flags)
        set_flags(before.flags);
    if (before.traps)
        enable_traps(before.traps);
    gompi_leave_stack(before.left_stack_at);
    if (before.first_call)
        pthread_sigmask(SIG_BLOCK, &blocked_at_first, NULL);
}

/* On a coroutine's stack the runtime asks for the thread's own at every call, and for the main thread
 * libc reads the answer from /proc. The linker puts this in between. */
void __real_x_cgo_getstackbound(uintptr_t bounds[2]);

void __wrap_x_cgo_getstackbound(uintptr_t bounds[2])
{
    static PER_THREAD uintptr_t known[2];

    if (known[1] == 0)
        __real_x_cgo_getstackbound(known);
    bounds[0] = known[0];
    bounds[1] = known[1];
}

word gompi_settle(const word *args)
{
    static char line[64 << 10];

    (void)args;
    gompi_launcher_mark = fcntl(gompi_host.launcher, F_GETSIG);
    /* Ranks share their output, and whole lines do not mix. An unbuffered stream, whose buffer is
     * one byte, stays so. The new buffer makes glibc forget that the old one had room. */
    if (__fbufsize(stdout) != 1 && !__flbf(stdout)) {
        fflush(stdout);
        setvbuf(stdout, line, _IOLBF, sizeof line);
    }
    return 0;
}
