/* Keeping the program's signal handlers off Go's stacks, which are too small for them.
 *
 * The library defines signal and sigaction. A handler that does not ask for the alternate stack is
 * replaced by one that does, and which then takes it to the thread's own: see sigframe.c. Where the
 * dynamic linker finds libc's functions first, as under dlopen, signals wait while a thread runs on a goroutine. */

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>

#include "host.h"

enum { SIGNAL_STACK_SIZE = 4 << 20, GUARD_SIZE = 1 << 16 };

extern int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

/* What the program asked for, where the kernel has gompi_deliver. */
static struct sigaction chosen[NSIG];

/* Runs on the stack that the program chose, with all signals blocked. */
void gompi_run_handler(int number, siginfo_t *info, void *context)
{
    const struct sigaction *action = &chosen[number];
    sigset_t blocked;

    sigorset(&blocked, &action->sa_mask, &((ucontext_t *)context)->uc_sigmask);
    if (!(action->sa_flags & SA_NODEFER))
        sigaddset(&blocked, number);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    gompi_call_handler(number, info, context);
}

/* A handler of one argument ignores the registers of the others. */
void gompi_call_handler(int number, siginfo_t *info, void *context) { chosen[number].sa_sigaction(number, info, context); }

static bool needs_moving(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN && !(action->sa_flags & SA_ONSTACK);
}

PUBLIC int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!gompi_started || number <= 0 || number >= NSIG)
        return __sigaction(number, action, old);
    struct sigaction earlier = chosen[number], moving;

    if (action != NULL && needs_moving(action)) {
        moving = chosen[number] = *action;
        moving.sa_sigaction = gompi_deliver;
        moving.sa_flags |= SA_ONSTACK | SA_SIGINFO;
        sigfillset(&moving.sa_mask);
        action = &moving;
    }
    int result = __sigaction(number, action, old);
    if (result == 0 && old != NULL && old->sa_sigaction == gompi_deliver)
        *old = earlier;
    if (result == 0 && old != NULL)
        gompi_hide_fault_handler(number, old);
    return result;
}

static sighandler_t install_simply(int number, sighandler_t handler, int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
    return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

PUBLIC sighandler_t signal(int number, sighandler_t handler) { return install_simply(number, handler, SA_RESTART); }

/* This is what signal means in the strict ISO C modes. */
PUBLIC sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return install_simply(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

/* The linker puts this in place of the runtime's sigaction. The runtime needs no handler, and would answer
 * a fault in the program with a dump of its own stacks. */
int __wrap_x_cgo_sigaction(void) { return 0; }

static pthread_key_t stack_key;
static bool wrappers_bypassed;

static void drop_signal_stack(void *mapping)
{
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(mapping, GUARD_SIZE + SIGNAL_STACK_SIZE);
}

void gompi_adopt_handlers(void)
{
    pthread_key_create(&stack_key, drop_signal_stack);
    /* The program's handle: RTLD_DEFAULT would search this library first, as it is linked symbolically. */
    wrappers_bypassed = dlsym(dlopen(NULL, RTLD_LAZY), "sigaction") != (void *)sigaction;
    for (int number = 1; number < NSIG && !wrappers_bypassed; number++) {
        struct sigaction action;
        if (__sigaction(number, NULL, &action) == 0 && needs_moving(&action))
            sigaction(number, &action, NULL);
    }
}

/* Go would otherwise lend the thread a stack of 32 KiB. Pages that no handler touches cost nothing. */
void gompi_prepare_signal_stack(void)
{
    stack_t present;

    if (sigaltstack(NULL, &present) != 0 || !(present.ss_flags & SS_DISABLE))
        return;
    char *mapping = mmap(NULL, GUARD_SIZE + SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return;
    mprotect(mapping, GUARD_SIZE, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = mapping + GUARD_SIZE, .ss_size = SIGNAL_STACK_SIZE}, NULL);
    pthread_setspecific(stack_key, mapping);
}

/* Faults cannot wait, and stay unblocked. */
static void hold_signals(bool hold)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    static PER_THREAD bool holding;
    static PER_THREAD sigset_t blocked_by_program;
    sigset_t held;

    if (hold == holding)
        return;
    if (!hold) {
        holding = false;
        pthread_sigmask(SIG_SETMASK, &blocked_by_program, NULL);
        return;
    }
    sigfillset(&held);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&held, faults[i]);
    pthread_sigmask(SIG_BLOCK, &held, &blocked_by_program);
    holding = true;
}

PER_THREAD void *gompi_left_stack_at;

void *gompi_leave_stack(void *at)
{
    void *before = gompi_left_stack_at;

    gompi_left_stack_at = at;
    if (wrappers_bypassed)
        hold_signals(at != NULL);
    return before;
}
