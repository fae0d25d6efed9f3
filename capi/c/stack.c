/* Handing a stack on: to Go for a report, and to mpiexec or standard error when the rank fails. */

#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "stack.h"

enum { TEXT_SIZE = 32 << 10 };

/* The buffers are static, since a signal handler may have little stack. */
struct text {
    word length;
    char bytes[TEXT_SIZE];
    char path[PATH_MAX], function[NAME_LIMIT], file[NAME_LIMIT]; /* of the frame being written */
};

__attribute__((format(printf, 2, 3))) static void append(struct text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text->length += vsnprintf(text->bytes + text->length, (size_t)(TEXT_SIZE - text->length), format, arguments);
    va_end(arguments);
    if (text->length >= TEXT_SIZE)
        text->length = TEXT_SIZE - 1;
}

/* Appends the stack as a diag.Site. mpiexec finds the functions' names itself. */
static void encode(const struct stack *stack, struct text *text)
{
    for (const struct native_frame *frame = stack->native; frame < stack->native + stack->native_count; frame++) {
        gompi_module_path(&frame->module, text->path, sizeof text->path);
        append(text, "%s%c", text->path, 0);
        for (size_t i = 0; i < frame->module.build_id_size; i++)
            append(text, "%02x", frame->module.build_id[i]);
        text->function[0] = '\0';
        if (!gompi_stack_services.to_mpiexec)
            gompi_name_function(frame, text->function);
        append(text, "%c%lu%c%s%c%c0%c", 0, (unsigned long)(frame->pc - frame->module.bias), 0, text->function, 0, 0, 0);
    }
    for (const struct python_frame *frame = stack->python; frame < stack->python + stack->python_count; frame++) {
        gompi_python_text(frame->function, text->function);
        gompi_python_text(frame->file, text->file);
        append(text, "%c%c0%c%s%c%s%c%d%c", 0, 0, 0, text->function, 0, text->file, 0, frame->line, 0);
    }
}

static struct stack of_call; /* the engine's holder owns it */

static void mix(uint64_t *hash, uintptr_t value) { *hash = (*hash ^ *hash >> 32 ^ value) * 0x9e3779b97f4a7c15; }

static word unwind(const word *args)
{
    struct stack *stack = &of_call;

    (void)args;
    gompi_stack_services.python_thread = gompi_python_interpreter() != 0 ? gompi_python_thread : NULL;
    stack->hash = 0;
    stack->read_count = stack->state_count = stack->native_count = stack->python_count = 0;
    gompi_unwind_python(stack);
    gompi_unwind_call(stack, gompi_host.current);
    for (int i = 0; i < stack->native_count; i++)
        mix(&stack->hash, stack->native[i].pc);
    for (int i = 0; i < stack->python_count; i++) {
        mix(&stack->hash, (uintptr_t)stack->python[i].file);
        mix(&stack->hash, (uintptr_t)stack->python[i].line);
    }
    return (word)stack;
}

static word describe(const word *args)
{
    static struct text text;

    (void)args;
    text.length = 0;
    encode(&of_call, &text);
    return (word)&text;
}

struct stack_services gompi_stack_services = {.unwind = unwind, .describe = describe};

/* Sends the record that diag.DecodeReport reads as a Failure, in the request of pmi.Client.Report. */
static bool send_to_mpiexec(const struct stack *stack, const char *cause, struct text *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static char request[2 * TEXT_SIZE];
    const unsigned char *record = (const unsigned char *)text->bytes;

    if (!gompi_stack_services.to_mpiexec || !gompi_has_launcher())
        return false;
    append(text, "\xff%s%c", cause, 0);
    encode(stack, text);
    char *next = stpcpy(request, "cmd=report record=");
    for (word bit = 0; bit < 8 * text->length; bit += 6) /* base64; a null follows the record */
        *next++ = digits[(record[bit / 8] << 8 | record[bit / 8 + 1]) >> (10 - bit % 8) & 63];
    *next++ = '\n';
    return send(gompi_host.launcher, request, (size_t)(next - request), MSG_NOSIGNAL) == next - request;
}

/* Prints the stack in the words of diag.Plain. */
static void print(const struct stack *stack, const char *cause, struct text *text)
{
    const char *lead = ", in ", *const next_lead = "\n      called from ";

    text->length = 0;
    append(text, "gompi: ");
    if (gompi_host.rank >= 0)
        append(text, "rank %d: ", gompi_host.rank);
    append(text, "%s", cause);
    for (const struct native_frame *frame = stack->native; frame < stack->native + stack->native_count; frame++, lead = next_lead) {
        gompi_module_path(&frame->module, text->path, sizeof text->path);
        gompi_name_function(frame, text->function);
        bool named = text->function[0] != '\0';
        append(text, "%s%s%s%s+%#lx%s", lead, text->function, named ? " (" : "", basename(text->path),
               (unsigned long)(frame->pc - frame->module.bias), named ? ")" : "");
    }
    for (const struct python_frame *frame = stack->python; frame < stack->python + stack->python_count; frame++, lead = next_lead) {
        gompi_python_text(frame->function, text->function);
        gompi_python_text(frame->file, text->file);
        append(text, "%s%s (%s:%d)", lead, text->function, basename(text->file), frame->line);
    }
    append(text, "\n");
    if (write(STDERR_FILENO, text->bytes, (size_t)text->length) < 0) {
        /* There is nowhere else to say it. */
    }
}

static PER_THREAD bool unwinding;
static sigjmp_buf after_unwinding;

/* A damaged stack makes the unwinder fault, and the frames that it has found are still worth having.
 * Another thread that faults meanwhile waits for the end of the process. */
static void stop_unwinding(int number)
{
    (void)number;
    while (!unwinding)
        pause();
    siglongjmp(after_unwinding, 1);
}

static void unwind_failure(struct stack *stack, const struct frame *call, const siginfo_t *info, const void *context)
{
    static struct sigaction segv, bus;
    const struct sigaction recovery = {.sa_handler = stop_unwinding, .sa_flags = SA_ONSTACK | SA_NODEFER};
    sigset_t faults;

    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    sigaction(SIGSEGV, &recovery, &segv);
    sigaction(SIGBUS, &recovery, &bus);
    if (sigsetjmp(after_unwinding, true) == 0) {
        unwinding = true;
        pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
        gompi_unwind_python(stack);
        if (call != NULL)
            gompi_unwind_call(stack, call);
        else if (info != NULL)
            gompi_unwind_signal(stack, info, context);
        else
            gompi_unwind_here(stack);
        siglongjmp(after_unwinding, 1); /* which restores the signal mask */
    }
    unwinding = false;
    sigaction(SIGSEGV, &segv, NULL);
    sigaction(SIGBUS, &bus, NULL);
}

void gompi_report_stack(const char *cause, const struct frame *call, const siginfo_t *info, const void *context)
{
    static struct stack stack;
    static struct text text;
    static bool taken;

    if (__atomic_exchange_n(&taken, true, __ATOMIC_ACQ_REL)) {
        sleep(1); /* The thread that failed first is about to end the process. */
        return;
    }
    unwind_failure(&stack, call, info, context);
    if (stack.native_count + stack.python_count > 0 && !send_to_mpiexec(&stack, cause, &text))
        print(&stack, cause, &text);
}
