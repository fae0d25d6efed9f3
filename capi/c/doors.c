/* The two ways into Go, and the services through which Go comes back out. docs/doors.md explains. */

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "direct.h"
#include "lock.h"

static outcome enter_through_cgo(struct frame *frame)
{
    frame->record = __builtin_frame_address(0);
    struct manners before = gompi_before_go();
    outcome result = gompi_enter(frame);
    gompi_after_go(before);
    return result;
}

/* The handler runs with no Go frame beneath it, so it may longjmp or throw. */
static int leave(struct frame *frame, outcome result)
{
    unlock_engine();
    if (LIKELY(!(result & CALL_HANDLER)))
        return (int)result;
    int raised = frame->code;
    frame->handler(&frame->object, &frame->code, NULL);
    return frame->code == raised ? (int)result : frame->code;
}

int gompi_fail(struct frame *frame, struct go_results error)
{
    frame->error = error;
    return leave(frame, (outcome)call_go(direct_goroutine(frame), gompi_host.report, frame).first);
}

int gompi_decline(struct frame *frame)
{
    return LIKELY(!gompi_forked) ? leave(frame, enter_through_cgo(frame)) : gompi_answer_child(frame);
}

int gompi_ordinary(struct frame *frame)
{
    if (!LIKELY(gompi_started) && gompi_answer_early(frame))
        return 0;
    lock_engine();
    gompi_host.current = frame;
    return gompi_decline(frame);
}

/* Under GOMPI_GC_STRESS the program's calls always see a thread waiting for the engine, so that they release
 * it wherever they would for a real one. The library's own threads must not see it, or they would never work. */
static void pretend_waiter(bool pretend)
{
    static bool pretending;

    if (gompi_host.stress != NULL && pretend != pretending) {
        pretending = pretend;
        __atomic_add_fetch(&gompi_host.waiters, pretend ? 1 : -1, __ATOMIC_SEQ_CST);
    }
}

static void *run_thread(void *body);

static void suspend(struct suspension *call)
{
    *call = (struct suspension){gompi_host.suspended, &gompi_host.suspended, gompi_host.current, NULL};
    if (call->next != NULL)
        call->next->link = &call->next;
    gompi_host.suspended = call;
    pretend_waiter(true);
    unlock_engine();
    call->left_stack_at = gompi_leave_stack(NULL);
    if (gompi_host.stress != NULL)
        run_thread(gompi_host.stress);
}

/* The caller has taken the engine again. */
static void resume(struct suspension *call)
{
    if (gompi_forked) /* in a callback or a signal handler */
        gompi_refuse_forked_child();
    gompi_leave_stack(call->left_stack_at);
    *call->link = call->next;
    if (call->next != NULL)
        call->next->link = call->link;
    gompi_host.current = call->frame;
    pretend_waiter(call->frame->function != NO_FUNCTION);
}

#define WITH_ENGINE_RELEASED(statement) \
    do {                                \
        struct suspension call;         \
        suspend(&call);                 \
        statement;                      \
        lock_engine();                  \
        resume(&call);                  \
    } while (0)

static word reenter(const word *args)
{
    if (gompi_forked)
        gompi_refuse_forked_child();
    struct manners before = gompi_before_go();
    gompi_resume(args[0]);
    gompi_after_go(before);
    return 0;
}

static word system_call(const word *args)
{
    word result = syscall(args[0], args[1], args[2], args[3], args[4], args[5], args[6]);
    return result == -1 ? -errno : result;
}

/* Runs a service that sleeps, with the engine released. A debugger cannot cross a goroutine's stack to
 * the program's, so behind the ordinary door it is shown the program's call as the caller. */
static word sleep_in(service *sleeper, const word *args)
{
    const word *record = gompi_left_stack_at != NULL ? gompi_host.current->record : NULL;
    word result;

    WITH_ENGINE_RELEASED(result = record != NULL ? gompi_call_from(record, sleeper, args) : sleeper(args));
    return result;
}

static word block(const word *args) { return sleep_in(system_call, args); }

/* Every callback takes at most six integers or pointers, and ignores the registers of the rest. */
static word call_out(const word *args)
{
    int (*callback)(word, word, word, word, word, word, word) = (__typeof__(callback))args[0];
    int result;
    WITH_ENGINE_RELEASED(result = callback(args[1], args[2], args[3], args[4], args[5], args[6], args[7]));
    return result;
}

static word give_way(const word *args)
{
    struct suspension call;

    (void)args;
    suspend(&call);
    gompi_lock_slow(false);
    resume(&call);
    return 0;
}

static void *run_thread(void *body)
{
    struct frame no_call = {.function = NO_FUNCTION};

    lock_engine();
    gompi_host.current = &no_call;
    pretend_waiter(false);
    reenter((word[]){(word)body});
    pretend_waiter(true);
    unlock_engine();
    return NULL;
}

static word spawn(const word *args)
{
    sigset_t all, before;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = gompi_create_thread(&thread, run_thread, (void *)args[0]);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure ? 0 : (word)thread;
}

/* (state, spins, yields, timeout) */
static word park(const word *args)
{
    WITH_ENGINE_RELEASED(gompi_park((int *)args[0], args[1], args[2], args[3]));
    return 0;
}

/* The call that this thread runs between door.Unlock and door.Relock. Its frame is null otherwise. */
static PER_THREAD struct suspension unlocked;

static word unlock(const word *args)
{
    (void)args;
    suspend(&unlocked);
    gompi_stay_engaged();
    gompi_leave_stack(unlocked.left_stack_at); /* the thread goes straight back to Go */
    return 0;
}

static word relock(const word *args)
{
    (void)args;
    gompi_relock();
    resume(&unlocked);
    unlocked.frame = NULL;
    return 0;
}

const struct frame *gompi_running_call(void)
{
    return unlocked.frame != NULL ? unlocked.frame : gompi_holds_engine() ? gompi_host.current : NULL;
}

static word join(const word *args)
{
    WITH_ENGINE_RELEASED(pthread_join((pthread_t)args[0], NULL));
    return 0;
}

/* A forked child inherits the handler, but not the launcher. */
static void run_at_exit(int status, void *body)
{
    if (status == 0 && (gompi_host.launcher >= 0 || gompi_host.pmix_abort != NULL))
        run_thread(body);
}

static word at_exit(const word *args) { return on_exit(run_at_exit, (void *)args[0]); }

static word abort_job(const word *args) { gompi_abort((int)args[0], args[1] ? (const char *)args[1] : "aborted"); }

struct host gompi_host = {
    .library_version = gompi_library_version,
    .rank = -1,
    .launcher = -1,
    .environ = &environ,
    .fabric = gompi_fabric,
    .stacks = &gompi_stack_services,
    .adoption = gompi_adoption,
    .park = park,
    .unlock = unlock,
    .relock = relock,
    .reenter = reenter,
    .block = block,
    .call_out = call_out,
    .give_way = give_way,
    .spawn = spawn,
    .join = join,
    .at_exit = at_exit,
    .settle = gompi_settle,
    .abort = abort_job,
    .find = gompi_find,
    .invoke = gompi_invoke,
};
