/* After every kind of fork, each side has its own copy of adopted memory.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1
 * env: GOMPI_HOSTS=1 ADOPT_BY=window
 * flags: -ldl
 */
#include "adopt.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <ucontext.h>

enum { SIZE = 300 * KiB + 17 };

static char variable[SIZE], initialized[SIZE] = {1};
static struct {
    char *at;
    uint64_t seed;
} buffers[5];
static int go_on[2];

/* The child looks only after the parent has overwritten its buffers. */
static int be_child(void *unused) {
    char byte;
    (void)unused;
    CHECK_INT(read(go_on[0], &byte, 1), 1);
    for (int i = 0; i < COUNT_OF(buffers); i++) {
        CHECK_INT(adopted_bytes(buffers[i].at, SIZE), 0);
        CHECK_PATTERN(buffers[i].at, SIZE, buffers[i].seed);
        memset(buffers[i].at, 0, SIZE);
    }
    _exit(check_failures);
}

static pid_t by_system_call(void) { return (pid_t)syscall(SYS_fork); }
static pid_t by_raw_clone(void) { return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0); }

static pid_t by_clone3(void) {
    enum { CLONE3 = 435, EXIT_SIGNAL = 4 };
    uint64_t arguments[8] = {[EXIT_SIGNAL] = SIGCHLD};
    pid_t child = (pid_t)syscall(CLONE3, arguments, sizeof arguments);
    return child < 0 && errno == ENOSYS ? fork() : child;
}

static pid_t by_clone(void) {
    static _Alignas(16) char stack[64 * KiB];
    return clone(be_child, stack + sizeof stack, SIGCHLD, NULL);
}

static pid_t without_handlers(void) {
    pid_t (*bare)(void) = (pid_t(*)(void))dlsym(RTLD_DEFAULT, "_Fork");
    return bare ? bare() : fork();
}

static volatile pid_t forked;
static void fork_now(int number) { (void)number, forked = fork(); }

static pid_t in_a_handler(void) {
    signal(SIGUSR1, fork_now);
    raise(SIGUSR1);
    return forked;
}

static char *coroutine_stack;

static pid_t on_an_adopted_stack(void) {
    ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = coroutine_stack, .ss_size = SIZE - PAGE};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, (void (*)(void))fork_now, 1, 0);
    swapcontext(&caller, &coroutine);
    return forked;
}

static void test_snapshots(void) {
    pid_t (*const ways[])(void) = {fork,     without_handlers, by_system_call, by_raw_clone,
                                   by_clone3, by_clone,         in_a_handler,   on_an_adopted_stack};
    buffers[0].at = malloc(SIZE), buffers[1].at = (char *)malloc(4 * MiB) + 3 * MiB + 5;
    buffers[2].at = variable, buffers[3].at = initialized;
    OK(MPI_Alloc_mem(SIZE, MPI_INFO_NULL, &buffers[4].at));
    adopt(coroutine_stack = malloc(SIZE), SIZE);
    CHECK_INT(pipe(go_on), 0);
    for (int way = 0; way < COUNT_OF(ways); way++) {
        check_context("way %d", way);
        for (int i = 0; i < COUNT_OF(buffers); i++) buffers[i].seed = adopt(buffers[i].at, SIZE);
        pid_t child = ways[way]();
        if (child == 0) be_child(NULL);
        for (int i = 0; i < COUNT_OF(buffers); i++) fill_pattern(buffers[i].at, SIZE, 0);
        CHECK_INT(write(go_on[1], "", 1), 1);
        CHECK_CHILD(child);
        for (int i = 0; i < COUNT_OF(buffers); i++) {
            CHECK_PATTERN(buffers[i].at, SIZE, 0);
            CHECK(is_adopted(buffers[i].at, SIZE));
        }
    }
    check_context("%s", "");
}

static void test_attributes(void) {
    char *block = aligned_alloc(PAGE, 64 * PAGE), *wiped = block + PAGE, *absent = block + 3 * PAGE, *locked = block + 5 * PAGE;
    unsigned char resident;
    adopt(block, 64 * PAGE);
    memset(block, 7, 64 * PAGE);
    CHECK_INT(madvise(wiped, PAGE, MADV_WIPEONFORK) | madvise(absent, PAGE, MADV_DONTFORK) | mprotect(locked, PAGE, PROT_NONE), 0);
    pid_t child = fork();
    if (child == 0) {
        CHECK_INT(mincore(absent, PAGE, &resident), -1);
        CHECK_ZEROS(wiped, PAGE);
        CHECK(write(go_on[1], locked, 1) < 0 && mprotect(locked, PAGE, PROT_READ) == 0 && locked[0] == 7 && block[0] == 7);
        _exit(check_failures);
    }
    CHECK_CHILD(child);
    CHECK(wiped[0] == 7 && absent[0] == 7);
}

/* The child's free and its own children are no business of the parent's. */
static void test_child_frees(void) {
    char *block = malloc(2 * MiB);
    uint64_t seed = adopt(block, 2 * MiB);
    pid_t child = fork();
    if (child == 0) {
        free(block);
        _exit(system("true"));
    }
    CHECK_CHILD(child);
    CHECK_PATTERN(block, 2 * MiB, seed);
}

int main(void) {
    adopt_start();
    test_snapshots();
    test_attributes();
    test_child_frees();
    return check_finish();
}
