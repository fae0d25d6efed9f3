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
                          rank, name_of(gompi_host.current, name), address);
    if (write(STDERR_FILENO, message, (size_t)length) < 0) {
        /* There is nowhere else to say it. */
    }
}

static struct sigaction before_segv, before_bus;

static void on_fault(int number, siginfo_t *fault, void *context)
{
    const struct sigaction *before = number == SIGSEGV ? &before_segv : &before_bus;
    bool fatal = before->sa_handler == SIG_DFL;

    /* A program's handler may repair a page's protection and go on, as collectors do. */
    if (gompi_holds_engine() && fault->si_code > 0 && (fatal || number == SIGBUS || fault->si_code != SEGV_ACCERR))
        explain_fault(fault);
    if (fatal) {
        /* Delivered on return, so that a core file shows the faulting instruction. */
        sigaction(number, before, NULL);
        raise(number);
    } else if (before->sa_flags & SA_SIGINFO) {
        before->sa_sigaction(number, fault, context);
    } else {
        before->sa_handler(number);
    }
}

static void watch(int number, struct sigaction *before)
{
    if (sigaction(number, NULL, before) != 0 || before->sa_handler == SIG_IGN)
        return;
    struct sigaction action = *before;
    action.sa_sigaction = on_fault;
    action.sa_flags |= SA_SIGINFO | (before->sa_handler == SIG_DFL ? SA_ONSTACK : 0);
    sigaction(number, &action, NULL);
}

void gompi_watch_for_faults(void)
{
    watch(SIGSEGV, &before_segv);
    watch(SIGBUS, &before_bus);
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
