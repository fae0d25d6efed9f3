/* A handler runs on the stack that the program chose, with the mask and the context that it expects.
 * ranks: 1 */
#include "check.h"

#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "garbage.h"

enum { stack_size = 16 << 20, locals = 6 << 20 };

static char *stack, alternate[64 << 10];
static volatile sig_atomic_t calls, strays;

static int within(const char *start, size_t size, const volatile void *address) {
    return (uintptr_t)address - (uintptr_t)start < size;
}

static void deep(int number) {
    volatile char room[locals];
    for (size_t i = locals; i > 0; i -= 64 << 10) room[i - 1] = (char)number;
    strays += !within(stack, stack_size, room);
    calls++;
}

static void nesting(int number, siginfo_t *info, void *context) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    CHECK(sigismember(&blocked, number) && sigismember(&blocked, SIGHUP) && !sigismember(&blocked, SIGUSR1));
    raise(SIGUSR1);
    CHECK_INT(info->si_value.sival_int, 42);
    CHECK(within(stack, stack_size, context));
    sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGWINCH);
}

static void test_nesting_masks_and_context(void) {
    struct sigaction action = {.sa_sigaction = nesting, .sa_flags = SA_SIGINFO}, seen;
    sigset_t blocked;
    sigaddset(&action.sa_mask, SIGHUP);
    sigaction(SIGUSR2, &action, NULL);
    sigaction(SIGUSR2, NULL, &seen);
    CHECK(seen.sa_sigaction == nesting && !(seen.sa_flags & SA_ONSTACK) && !sigismember(&seen.sa_mask, SIGINT));
    calls = 0;
    pthread_sigqueue(pthread_self(), SIGUSR2, (union sigval){.sival_int = 42});
    CHECK_INT(calls, 1);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    CHECK(sigismember(&blocked, SIGWINCH) && !sigismember(&blocked, SIGHUP));
}

/* The sum lives in a floating-point register when some of the signals come. */
static void test_storm_in_and_out_of_calls(void) {
    signal(SIGALRM, deep);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    for (calls = 0; calls < 200;) {
        double sum = 0;
        for (int i = 0; i < 100000; i++) sum += i;
        CHECK_REAL(sum, 4999950000.0);
        make_garbage(300);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
}

static sigjmp_buf escape;

static void jump_out(int number) {
    deep(number);
    siglongjmp(escape, 1);
}

static void test_jumps_out_of_faults(void) {
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, jump_out);
    for (calls = 0; calls < 3;)
        if (sigsetjmp(escape, 1) == 0) *page = 1;
}

static void *returns[32];
static int depth;

static void trace(int number) {
    (void)number;
    depth = backtrace(returns, COUNT_OF(returns));
}

__attribute__((noinline)) static void test_unwinding(void) {
    int found = 0;
    signal(SIGURG, trace);
    raise(SIGURG);
    for (int i = 0; i < depth; i++) found += returns[i] == __builtin_return_address(0);
    CHECK_INT(found, 1);
}

static void on_alternate(int number) { strays += !within(alternate, sizeof alternate, &number); }

static void test_own_alternate_stack(void) {
    sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = on_alternate, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR2);
    raise(SIGUSR1);
}

static void *run(void *mask) {
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    signal(SIGUSR1, deep); /* before the library has started */
    check_start();
    test_nesting_masks_and_context();
    test_storm_in_and_out_of_calls();
    test_jumps_out_of_faults();
    test_unwinding();
    test_own_alternate_stack();
    CHECK_INT(strays, 0);
    exit(check_finish());
}

int main(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    stack = mmap(NULL, stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, stack_size);
    CHECK(pthread_create(&thread, &attributes, run, &before) == 0);
    pthread_join(thread, NULL);
    return 1;
}
