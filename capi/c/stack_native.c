/* Unwinding compiled code, and choosing the frames that belong to the program.
 *
 * GCC's unwinder reads the tables that exceptions use, so it needs no frame pointers. It is linked
 * statically: loading it after a crash would call malloc, and loading it earlier would slow every start.
 * Go's code has no such tables, but always keeps frame pointers. */

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include "stack.h"

enum { MOST_STEPS = 64 };

struct walk {
    struct stack *stack;
    const struct frame *call; /* the MPI call from which the walk started, or null */
    bool in_handler;          /* it has yet to reach the code that the signal interrupted */
    bool seen_program;        /* it has passed a frame that is neither ours nor libc's */
    int steps;
    uintptr_t pc, stack_pointer, frame_pointer; /* of the last frame */
};

static bool named(const struct module *module, const char *const *prefixes)
{
    for (; *prefixes != NULL; prefixes++)
        if (strncmp(gompi_module_basename(module), *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

/* The library, the bindings for Fortran and C++, mpi4py, and Python's ctypes. */
static const char *const bindings[] = {"libmpi", "libgompi", "MPI.", "_ctypes.", "libffi.", NULL};
static const char *const c_library[] = {"libc.so", "libc-2", "libpthread", NULL};

static bool is_interpreter(const struct module *module)
{
    struct module interpreter;
    return gompi_find_module(gompi_python_interpreter(), &interpreter) && interpreter.name == module->name;
}

/* Considers the next frame outward, and reports whether the walk should go on. */
static bool visit(struct walk *walk, uintptr_t pc)
{
    enum { START_SIZE = 64 }; /* of _start */
    struct stack *stack = walk->stack;
    struct module module;

    if (++walk->steps > MOST_STEPS || !gompi_find_module(pc, &module) || pc - getauxval(AT_ENTRY) < START_SIZE)
        return false;
    if (stack->python_count > 0 && is_interpreter(&module))
        return false;
    bool in_libc = named(&module, c_library);
    if (named(&module, bindings) || (in_libc && walk->seen_program))
        return true;
    if (in_libc) /* Of a crash within libc, only the function that the program called is kept. */
        stack->native_count = 0;
    walk->seen_program |= !in_libc;
    stack->native[stack->native_count++] = (struct native_frame){module, pc};
    return stack->native_count < MOST_NATIVE_FRAMES;
}

/* The kernel reads the set of signals before it rejects the invalid request. */
static bool readable(uintptr_t address)
{
    return address != 0 && address % sizeof(word) == 0 &&
           syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(word)) != 0 && errno == EINVAL;
}

/* A frame pointer leads to two words: the caller's frame pointer and the return address. */
static void follow_frame_pointers(struct walk *walk, uintptr_t at)
{
    const uintptr_t address_bits = ((uintptr_t)1 << 48) - 1; /* arm64 may sign the rest */

    while (readable(at) && readable(at + sizeof(word)) &&
           visit(walk, ((uintptr_t)gompi_read_for(walk->stack, (word *)at + 1) & address_bits) - 1))
        at = (uintptr_t)gompi_read_for(walk->stack, (word *)at);
}

#if defined __x86_64__
enum { FRAME_POINTER = 6 }; /* DWARF's number for rbp */
#else
enum { FRAME_POINTER = 29 };
#endif

/* A frame's base is the stack pointer of its caller, so it is known one step later. */
static void note_state(struct walk *walk, uintptr_t stack_pointer)
{
    struct stack *stack = walk->stack;
    word count = stack->state_count;

    if (count > 0 && stack->states[count - 1].base == 0)
        stack->states[count - 1].base = stack_pointer;
    if (count < stack->native_count)
        stack->states[stack->state_count++] = (struct frame_state){stack->native[count].module.bias, stack_pointer, walk->frame_pointer, 0};
}

static _Unwind_Reason_Code step(struct _Unwind_Context *context, void *argument)
{
    struct walk *walk = argument;
    int interrupted;
    uintptr_t pc = _Unwind_GetIPInfo(context, &interrupted);
    const word *return_address = (const word *)_Unwind_GetCFA(context) - 1;

    if ((walk->in_handler &= !interrupted))
        return _URC_NO_REASON;
    if (walk->call != NULL && (const void *)return_address > (const void *)walk->call)
        gompi_read_for(walk->stack, return_address);
    walk->pc = interrupted ? pc : pc - 1;
    walk->stack_pointer = _Unwind_GetCFA(context);
    walk->frame_pointer = _Unwind_GetGR(context, FRAME_POINTER);
    bool goes_on = visit(walk, walk->pc);
    if (walk->call != NULL)
        note_state(walk, _Unwind_GetCFA(context));
    return goes_on ? _URC_NO_REASON : _URC_NORMAL_STOP;
}

/* Goes on from the MPI call that is running a callback on this thread's stack. */
static void continue_in_suspended_call(struct walk *walk)
{
    uintptr_t nearest = 1 << 20;
    const struct frame *call = NULL;

    for (const struct suspension *other = gompi_host.suspended; other != NULL; other = other->next)
        if ((uintptr_t)other->frame - walk->stack_pointer < nearest) {
            call = other->frame;
            nearest = (uintptr_t)call - walk->stack_pointer;
        }
    if (call != NULL)
        gompi_unwind_call(walk->stack, call);
}

/* The tables end at Go's code. In a Go program, the frame pointer leads on to the goroutine that called C. */
static void continue_in_go(struct walk *walk, _Unwind_Reason_Code ending)
{
    struct module module;

    if (ending != _URC_END_OF_STACK || !gompi_find_module(walk->pc, &module) || !module.has_go_code)
        return;
    if (named(&module, bindings))
        continue_in_suspended_call(walk);
    else
        follow_frame_pointers(walk, walk->frame_pointer);
    walk->stack->read_count = MOST_READS + 1; /* the way on did not come from memory */
}

void gompi_unwind_here(struct stack *stack)
{
    struct walk walk = {.stack = stack};
    continue_in_go(&walk, _Unwind_Backtrace(step, &walk));
}

#if defined __x86_64__
/* _Unwind_Backtrace, as if it were called by the function that had these registers before its last call. */
_Unwind_Reason_Code gompi_backtrace_from(_Unwind_Trace_Fn step, struct walk *walk, word stack_pointer, word frame_pointer);
__asm__(".pushsection .text\n"
        ".type gompi_backtrace_from, @function\n"
        "gompi_backtrace_from:\n"
        ".cfi_startproc\n"
        "push %rbx; push %r12; push %rax\n"
        "mov %rdx, %rbx; mov %rcx, %r12\n"
        ".cfi_def_cfa %rbx, 0\n"
        ".cfi_register %rbp, %r12\n"
        "call _Unwind_Backtrace@PLT\n"
        "pop %rcx; pop %r12; pop %rbx\n"
        "ret\n"
        ".cfi_endproc\n"
        ".popsection");
#endif

/* The walk starts at the call's record, above the library's own Go frames. */
void gompi_unwind_call(struct stack *stack, const struct frame *call)
{
    struct walk walk = {.stack = stack, .call = call, .seen_program = stack->native_count > 0};

    if (call->record == NULL)
        return;
#if defined __x86_64__
    continue_in_go(&walk, gompi_backtrace_from(step, &walk, (word)(call->record + 2), call->record[0]));
#else
    follow_frame_pointers(&walk, (uintptr_t)call->record); /* arm64's ABI keeps them */
#endif
}

void gompi_unwind_signal(struct stack *stack, const siginfo_t *info, const void *context)
{
    struct walk walk = {.stack = stack};

#if defined __x86_64__
    /* After a call through a bad function pointer, the return address is on top of the stack. */
    const greg_t *registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
    if (info->si_signo == SIGSEGV && (greg_t)info->si_addr == registers[REG_RIP])
        return continue_in_go(&walk, gompi_backtrace_from(step, &walk, registers[REG_RSP] + (word)sizeof(word), registers[REG_RBP]));
#else
    (void)info, (void)context;
#endif
    walk.in_handler = true;
    continue_in_go(&walk, _Unwind_Backtrace(step, &walk));
}
