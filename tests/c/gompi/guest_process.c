/* The library leaves the process as it found it, and copes with what programs do to theirs.
 * ranks: 1
 * output: MPI was called in a forked child */
#include "check.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "garbage.h"

enum { few_files = 200 };

static rlim_t file_limit(void) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur;
}

/* Go's runtime meddles with the limit as it starts, so the test starts again with a low one. */
static void restart_with_few_files(char **argv) {
    struct rlimit files;
    if (getenv("RESTARTED")) return;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = few_files;
    setrlimit(RLIMIT_NOFILE, &files);
    setenv("RESTARTED", "1", 1);
    execv(argv[0], argv);
}

static void test_floating_point_traps(void) {
    const int traps = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;
    if (feenableexcept(traps) == -1) return; /* most ARM processors have none */
    make_garbage(20000);
    CHECK_INT(fedisableexcept(traps), traps);
}

/* With the signal blocked here, only a thread of the library's could take it, and that would be fatal. */
static void test_signals_are_left_to_the_program(void) {
    sigset_t set;
    int number = 0;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGUSR1);
    sleep_ms(10);
    sigwait(&set, &number);
    CHECK_INT(number, SIGUSR1);
}

static jmp_buf escape;

static void jump_out(MPI_Comm *comm, int *code, ...) {
    (void)comm;
    longjmp(escape, *code);
}

static void test_longjmp_from_handler(void) {
    MPI_Errhandler handler;
    OK(MPI_Comm_create_errhandler(jump_out, &handler));
    OK(MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler));
    for (volatile int i = 0; i < 100; i++) {
        if (setjmp(escape) == 0) CHECKF(0, "the call returned %d", MPI_Send(NULL, 0, MPI_INT, 7, 0, MPI_COMM_WORLD));
        make_garbage(50);
    }
    OK(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    OK(MPI_Errhandler_free(&handler));
}

static void exchange_with_self(void) {
    int sent = 5, received = 0;
    OK(MPI_Sendrecv(&sent, 1, MPI_INT, 0, 0, &received, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
    CHECK_INT(received, sent);
    make_garbage(100);
}

static long bytes_read(void) {
    long bytes = -1;
    FILE *io = fopen("/proc/self/io", "r");
    CHECK(io && fscanf(io, "rchar: %ld", &bytes) == 1 && fclose(io) == 0);
    return bytes;
}

/* Go's runtime would read /proc/self/maps for each of these 600 calls. */
static void exchange_and_read_nothing(void) {
    long before = bytes_read();
    exchange_with_self();
    CHECK(bytes_read() - before < 100000);
}

static void test_foreign_stack(void) {
    static char stack[256 << 10];
    ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, exchange_and_read_nothing, 0);
    swapcontext(&caller, &coroutine);
    exchange_with_self();
}

static void test_children(void) {
    int status = -1;
    CHECK_INT(WEXITSTATUS(system("exit 3")), 3);
    if (fork() == 0) {
        MPI_Barrier(MPI_COMM_WORLD);
        _exit(0);
    }
    wait(&status);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    exchange_with_self();
}

static void finalize_at_exit(void) { _exit(check_finish()); }

int main(int argc, char **argv) {
    (void)argc;
    restart_with_few_files(argv);
    check_start();
    CHECK_INT(file_limit(), few_files);
    test_floating_point_traps();
    test_signals_are_left_to_the_program();
    test_longjmp_from_handler();
    test_foreign_stack();
    test_children();
    atexit(finalize_at_exit);
    return 1;
}
