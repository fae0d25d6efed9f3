/* Naming the library's threads, so that people and the deadlock detector can tell them from the
 * program's. The linker sends the runtime's calls of pthread_create here. */

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host.h"
#include "runtime.h"

/* The runtime's second thread is its monitor, which wakes every 20 microseconds for a while after any
 * call into Go. Nothing here needs it so soon, and with many ranks it takes a third of start-up. The
 * other threads' slack is set too, because the monitor starts some and they would inherit its own. */
enum { monitor_thread = 2, monitor_slack_ns = 2000000, usual_slack_ns = 50000 };

struct start {
    void *(*body)(void *);
    void *argument;
    unsigned long slack_ns;
};

static int own_threads; /* never more than there are */

/* The library's threads touch malloc's memory only when a thread starts, and they hold this meanwhile.
 * The linker sends the runtime's calls here. */
static pthread_mutex_t starting = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static PER_THREAD bool is_own;

void __real_x_cgo_thread_start(void *thread);
void __real_free(void *block);

void __wrap_x_cgo_thread_start(void *thread)
{
    pthread_mutex_lock(&starting);
    __real_x_cgo_thread_start(thread);
    pthread_mutex_unlock(&starting);
}

void __wrap_free(void *block)
{
    if (is_own)
        pthread_mutex_lock(&starting);
    __real_free(block);
    if (is_own)
        pthread_mutex_unlock(&starting);
}

/* If the caller is the program's only thread, returns true, and nobody else touches the program's
 * memory until gompi_release_own_threads. */
bool gompi_hold_own_threads(void)
{
    enum { OTHER_LINKS = 2 };
    struct stat threads;

    pthread_mutex_lock(&starting);
    int own = __atomic_load_n(&own_threads, __ATOMIC_SEQ_CST);
    if (stat("/proc/self/task", &threads) == 0 && (int)threads.st_nlink - OTHER_LINKS == own + 1 &&
        own == __atomic_load_n(&own_threads, __ATOMIC_SEQ_CST))
        return true;
    pthread_mutex_unlock(&starting);
    return false;
}

void gompi_release_own_threads(void) { pthread_mutex_unlock(&starting); }

static void *run_named(void *heap)
{
    struct start start = *(struct start *)heap;

    is_own = true;
    free(heap);
    gompi_left_stack_at = __builtin_frame_address(0);
    prctl(PR_SET_NAME, "gompi-runtime");
    prctl(PR_SET_TIMERSLACK, start.slack_ns);
    void *result = start.body(start.argument);
    __atomic_sub_fetch(&own_threads, 1, __ATOMIC_SEQ_CST);
    return result;
}

static struct start *new_start(void *(*body)(void *), void *argument)
{
    static _Atomic int created;
    struct start *start = malloc(sizeof *start);

    if (start == NULL)
        gompi_lack_memory("the system refused memory for a thread. Raise ulimit -v or ulimit -d.");
    *start = (struct start){body, argument, gompi_started && ++created == monitor_thread ? monitor_slack_ns : usual_slack_ns};
    return start;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    gompi_need_thread(thread, attributes, run_named, new_start(body, argument));
    __atomic_add_fetch(&own_threads, 1, __ATOMIC_SEQ_CST);
    return 0;
}

/* For a thread that the library can do without. It may run the program's callbacks. */
int gompi_create_thread(pthread_t *thread, void *(*body)(void *), void *argument)
{
    enum { ROOM_FOR_CALLBACKS = 7 << 20 };
    struct start *start = new_start(body, argument);
    pthread_attr_t attributes;
    size_t size;

    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_setstacksize(&attributes, size + ROOM_FOR_CALLBACKS);
    int failure = __real_pthread_create(thread, &attributes, run_named, start);
    if (failure)
        free(start);
    else
        __atomic_add_fetch(&own_threads, 1, __ATOMIC_SEQ_CST);
    return failure;
}

/* The kernel counts the main thread even after it has ended. */
static int only_own_threads_are_left(void)
{
    int own = __atomic_load_n(&own_threads, __ATOMIC_SEQ_CST), all = 0;
    FILE *status = fopen("/proc/self/status", "re");

    if (status == NULL)
        return 0;
    for (char line[256]; all == 0 && fgets(line, sizeof line, status);)
        sscanf(line, "Threads: %d", &all);
    fclose(status);
    return all == own + 1 && own == __atomic_load_n(&own_threads, __ATOMIC_SEQ_CST);
}

static void *exit_after_last_thread(void *unused)
{
    while (!only_own_threads_are_left())
        usleep(10 * 1000);
    exit(0);
    return unused;
}

/* After pthread_exit in main, a process ends with its last thread. The runtime's never end, and
 * another thread may yet start them. */
static void on_main_thread_exit(void *unused)
{
    pthread_t thread;

    if (!gompi_forked)
        gompi_create_thread(&thread, exit_after_last_thread, unused);
}

static void forget_threads(void)
{
    own_threads = 0;
    starting = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

static pthread_key_t main_thread;

/* In a child, the thread that forked is the main one. */
static void note_main_thread(void)
{
    if (syscall(SYS_gettid) == getpid())
        pthread_setspecific(main_thread, &main_thread);
}

__attribute__((constructor)) static void watch_main_thread(void)
{
    pthread_atfork(NULL, NULL, forget_threads);
    if (pthread_key_create(&main_thread, on_main_thread_exit) != 0)
        return;
    note_main_thread();
    pthread_atfork(NULL, NULL, note_main_thread);
}
