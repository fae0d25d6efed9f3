/* Saying what went wrong when a call cannot go on, where Go's runtime would print its stacks. */

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "entry.h"
#include "runtime.h"

/* A handler may have only a small stack of the program's. */
enum { MESSAGE_SIZE = 400, NAME_SIZE = 64 };

const char *gompi_function_name(const struct frame *call)
{
    const char *entry = gompi_function_names;

    for (int skip = call->function; skip > 0; skip--)
        entry += strlen(entry) + 1;
    return entry;
}

static const char *name_of(const struct frame *call, char name[static NAME_SIZE])
{
    if (call == NULL || call->function == NO_FUNCTION)
        return "background progress";
    return strcat(strcpy(name, gompi_function_name(call)), call->large ? "_c" : "");
}

static void explain_fault(const siginfo_t *fault)
{
    char message[MESSAGE_SIZE], name[NAME_SIZE], rank[32] = "", address[32] = "a wild address";

    if (gompi_host.rank >= 0)
        snprintf(rank, sizeof rank, "rank %d: ", gompi_host.rank);
    if (fault->si_code != SI_KERNEL)
        snprintf(address, sizeof address, "%#lx", (unsigned long)fault->si_addr);
    int length = snprintf(message, sizeof message,
                          "gompi: %s%s: cannot access memory at %s. Check the program's buffers, counts and "
                          "datatypes, in this call and in operations that are still pending.\n",
                          rank, name_of(gompi_running_call(), name), address);
    if (write(STDERR_FILENO, message, (size_t)length) < 0) {
        /* There is nowhere else to say it. */
    }
}

/* The signals of a crash, with what each did before the library started. */
static struct crash {
    int number;
    char name[8];
    struct sigaction before;
} crashes[] = {{.number = SIGSEGV, .name = "SIGSEGV"}, {.number = SIGBUS, .name = "SIGBUS"}, {.number = SIGFPE, .name = "SIGFPE"},
               {.number = SIGILL, .name = "SIGILL"},   {.number = SIGABRT, .name = "SIGABRT"}};

static struct crash *crash_of(int number)
{
    struct crash *crash = crashes;

    while (crash->number != number)
        crash++;
    return crash;
}

static bool is_memory_fault(int number) { return number == SIGSEGV || number == SIGBUS; }

static int fatal_signal;

static void die_now(int alarm_signal)
{
    (void)alarm_signal;
    signal(fatal_signal, SIG_DFL);
    gompi_unblock(fatal_signal);
    raise(fatal_signal);
}

static void report_crash(const struct crash *crash, const siginfo_t *info, const void *context)
{
    char cause[2 * NAME_SIZE], name[NAME_SIZE];
    const struct frame *call = gompi_running_call();

    /* Unwinding takes the dynamic linker's lock, which a thread that never goes on may hold. */
    fatal_signal = crash->number;
    gompi_start_alarm(die_now, 2);
    snprintf(cause, sizeof cause, "%s%s%s", crash->name, call != NULL ? " in " : "", call != NULL ? name_of(call, name) : "");
    gompi_report_stack(cause, call, info, context);
    signal(SIGALRM, SIG_IGN);
}

static void on_fault(int number, siginfo_t *fault, void *context)
{
    const struct crash *crash = crash_of(number);
    const struct sigaction *before = &crash->before;
    bool fatal = before->sa_handler == SIG_DFL;

    /* A program's handler may repair a page's protection and go on, as collectors do. */
    if (is_memory_fault(number) && gompi_holds_engine() && fault->si_code > 0 &&
        (fatal || number == SIGBUS || fault->si_code != SEGV_ACCERR))
        explain_fault(fault);
    if (fatal) {
        if (!gompi_forked) /* A child is not the rank, and may be meant to crash. */
            report_crash(crash, fault, context);
        /* Delivered on return, so that a core file shows the faulting instruction. */
        sigaction(number, before, NULL);
        raise(number);
    } else if (before->sa_flags & SA_SIGINFO) {
        before->sa_sigaction(number, fault, context);
    } else {
        before->sa_handler(number);
    }
}

/* A signal that the program handles stays the program's. A memory fault is only explained first. */
static void watch(struct crash *crash)
{
    const struct sigaction *before = &crash->before;

    if (sigaction(crash->number, NULL, &crash->before) != 0 || before->sa_handler == SIG_IGN ||
        (before->sa_handler != SIG_DFL && !is_memory_fault(crash->number)))
        return;
    struct sigaction action = *before;
    action.sa_sigaction = on_fault;
    action.sa_flags |= SA_SIGINFO | (before->sa_handler == SIG_DFL ? SA_ONSTACK : 0);
    sigaction(crash->number, &action, NULL);
}

void gompi_watch_for_faults(void)
{
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        watch(&crashes[i]);
}

/* Some libraries install a handler only where they find the default action. */
void gompi_hide_fault_handler(int number, struct sigaction *action)
{
    if (action->sa_sigaction == on_fault && crash_of(number)->before.sa_handler == SIG_DFL)
        *action = crash_of(number)->before;
}

void gompi_report_failed_call(void)
{
    char cause[2 * NAME_SIZE], name[NAME_SIZE];
    const struct frame *call = gompi_host.current; /* even on one of the runtime's threads, which work for it */

    snprintf(cause, sizeof cause, "%s failed", name_of(call, name));
    if (call != NULL && !gompi_stack_services.unwanted)
        gompi_report_stack(cause, call, NULL, NULL);
}

void gompi_refuse_interruption(void)
{
    gompi_abort(1, "MPI was called from a signal handler that interrupted another MPI call, or after a jump out of "
                   "one. A handler may call only MPI_Abort; have it set a flag instead.");
}

static _Noreturn void end_call(int class, const char *class_name, const char *reason)
{
    char message[MESSAGE_SIZE], name[NAME_SIZE];

    snprintf(message, sizeof message, "%s: %s: %s", name_of(gompi_host.current, name), class_name, reason);
    gompi_abort(class, message);
}

void gompi_lack_memory(const char *reason) { end_call(MPI_ERR_NO_MEM, "MPI_ERR_NO_MEM", reason); }

void gompi_lack_thread(const char *reason) { end_call(MPI_ERR_OTHER, "MPI_ERR_OTHER", reason); }
