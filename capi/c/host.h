/* What the C half of the library shares with internal/door, and among its own files. */

#ifndef GOMPI_HOST_H
#define GOMPI_HOST_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PUBLIC __attribute__((visibility("default")))
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

#pragma GCC visibility push(hidden)

typedef intptr_t word;

/* Go's first two result registers. An error fills both, and is nil if the first is 0. */
struct go_results {
    word first, second;
};

/* One call of an MPI function. */
struct frame {
    uint16_t function;
    bool large;
    uint8_t count; /* of args */

    /* Go sets these along with CALL_HANDLER. */
    int code;
    void (*handler)(void *object, int *code, ...);
    word object;

    word args[13];

    struct go_results error; /* of a stub behind the direct door, for gompi_host.report */

    /* Where a frame pointer and a return address lie, from which the C stack can be unwound. */
    word *record;
};

/* The function of a thread that the library started. */
enum { NO_FUNCTION = UINT16_MAX };

/* Each function's name and a null, in the order of their numbers. Pointers would need relocating at load. */
extern const char gompi_function_names[];

/* What a door returns: the function's result in the low half, and perhaps this flag. */
typedef uint64_t outcome;
#define CALL_HANDLER ((outcome)1 << 32)

/* What a Go func value points to. */
struct go_function {
    void *code;
};

/* A call that has released the engine, to sleep or to run a callback. */
struct suspension {
    struct suspension *next, **link;
    struct frame *frame;
    void *left_stack_at;
};

/* Something that Go asks of C, from behind either door. */
typedef word service(const word *args);

/* But for the first two fields, only the thread that holds the engine writes here. */
struct host {
    int waiters;                  /* threads waiting for the engine */
    int shared;                   /* a second thread has come */
    struct frame *current;        /* the call that holds the engine */
    struct suspension *suspended; /* the other calls under way */

    service *const *adoption;
    service *park, *unlock, *relock;

    struct go_function **stubs; /* by function; null while the direct door is closed */
    struct go_function *report; /* for the error of one of them */
    service *check_memory;      /* null without a memory checker */
    word goroutine_slot;        /* an offset in thread-local storage */
    void *stress;               /* under GOMPI_GC_STRESS, what to run whenever a call has released the engine */

    struct go_function **queries; /* by function: the stubs that a forked child may call, and nulls */
    const char *library_version;

    int rank;     /* in MPI_COMM_WORLD, or -1 */
    int launcher; /* the PMI socket, or -1 */
    int (*pmix_abort)(int status, const char *message, void *procs, size_t count); /* under PMIx */
    char ***environ;
    service *const *fabric;
    struct stack_services *stacks;

    service *reenter, *block, *call_out, *give_way, *spawn, *join, *at_exit, *settle, *abort, *find, *invoke;
};

extern struct host gompi_host;

/* capi/main.go */
outcome gompi_enter(struct frame *frame);
void gompi_resume(word function);

/* libraries.c */
service gompi_find, gompi_invoke;

/* doors.c */
int gompi_decline(struct frame *frame);
int gompi_fail(struct frame *frame, struct go_results error);
int gompi_ordinary(struct frame *frame);
/* The call for which this thread runs Go, or null. */
const struct frame *gompi_running_call(void);

/* call_from.c */
word gompi_call_from(const word *record, service *function, const word *args);

/* fabric.c */
extern service *const gompi_fabric[];
/* Prints a provider, a tab and its interface on each line, the chosen one first; or why there is none. */
bool gompi_print_providers(void);

/* adopt.c */
extern service *const gompi_adoption[];

/* threads.c */
bool gompi_hold_own_threads(void);
void gompi_release_own_threads(void);

/* stack.c */
extern struct stack_services {
    service *unwind, *describe;
    service *python_thread; /* null in a process without Python */
    bool to_mpiexec;        /* the launcher is gompi's */
    bool unwanted;          /* the job is ending for a cause that the current call has no part in */
} gompi_stack_services;
/* Tells the user where the rank has failed: in an MPI call, or else where a signal came, or else here. */
void gompi_report_stack(const char *cause, const struct frame *call, const siginfo_t *info, const void *context);

/* guest.c */
struct manners {
    unsigned long traps, flags;
    void *left_stack_at;
    bool first_call; /* of this thread */
};
struct manners gompi_before_go(void);
void gompi_after_go(struct manners before);
word gompi_settle(const word *args);

/* signals.c */
void gompi_prepare_signal_stack(void);
void gompi_adopt_handlers(void);
void gompi_run_handler(int number, siginfo_t *info, void *context);
void gompi_call_handler(int number, siginfo_t *info, void *context);
/* Where this thread left its stack for a goroutine's, or null. The function sets it, and returns what it was. */
extern PER_THREAD void *gompi_left_stack_at;
void *gompi_leave_stack(void *at);

/* sigframe.c */
void gompi_deliver(int number, siginfo_t *info, void *context);

/* start.c */
extern bool gompi_started;
extern const char gompi_library_version[];
void gompi_start_runtime(void);
/* Answers a call that needs no runtime, and reports whether this was one. */
bool gompi_answer_early(const struct frame *call);

/* fork.c */
extern bool gompi_forked;
int gompi_answer_child(struct frame *frame);
_Noreturn void gompi_refuse_forked_child(void);

/* threads.c */
int gompi_create_thread(pthread_t *thread, void *(*body)(void *), void *argument);

/* faults.c */
const char *gompi_function_name(const struct frame *call);
void gompi_watch_for_faults(void);
/* Replaces our handler of a crash by the default action that it stands in for. */
void gompi_hide_fault_handler(int number, struct sigaction *action);
/* Reports the stack of a fatal error. */
void gompi_report_failed_call(void);
_Noreturn void gompi_refuse_interruption(void);

/* abort.c */
extern int gompi_launcher_mark; /* tells the socket from a file that got its number; see package descriptor */
bool gompi_has_launcher(void);
void gompi_unblock(int number);
/* For a process that is ending, and must not hang on its way. */
void gompi_start_alarm(void (*handler)(int), unsigned seconds);
_Noreturn void gompi_abort(int status, const char *message);

#pragma GCC visibility pop

#endif
