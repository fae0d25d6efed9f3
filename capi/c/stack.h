/* The program's stack, for reports, fatal errors and crashes.
 *
 * A stack is taken only when somebody asks for it. Nothing here allocates or takes a lock of the
 * library's, so it all works in a signal handler. */

#ifndef GOMPI_STACK_H
#define GOMPI_STACK_H

#include "host.h"

#pragma GCC visibility push(hidden)

enum { MOST_NATIVE_FRAMES = 12, MOST_PYTHON_FRAMES = 6, MOST_READS = 96, NAME_LIMIT = 512 };

/* An executable or a shared library, as it is loaded. */
struct module {
    const char *name; /* empty for the executable */
    uintptr_t bias;   /* what the loader has added to the addresses in the file */
    const unsigned char *build_id;
    size_t build_id_size;
    bool has_go_code;
};

struct stack {
    /* Package door reads the fields up to states. */
    uint64_t hash; /* of the frames */
    /* The words of memory that led to the frames, in the order in which they were read. While they keep
     * their values, the stack is the same. A count above MOST_READS means that the list is incomplete. */
    word read_count;
    struct {
        const word *at;
        word value;
    } reads[MOST_READS];
    /* Where the variables of the first native frames lie, for --check. These are diag.FrameStates. */
    word state_count;
    struct frame_state {
        uintptr_t bias, stack_pointer, frame_pointer, base;
    } states[MOST_NATIVE_FRAMES];

    /* The innermost frames come first, and the native ones lie within Python's. */
    int native_count, python_count;
    struct native_frame {
        struct module module;
        uintptr_t pc; /* within the instruction that called or failed */
    } native[MOST_NATIVE_FRAMES];
    struct python_frame {
        const void *function, *file; /* Python's strings */
        int line;
    } python[MOST_PYTHON_FRAMES];
};

/* Reads a word, and notes that the stack depends on it. */
static inline word gompi_read_for(struct stack *stack, const void *at)
{
    word value = *(const word *)at;

    if (stack->read_count++ < MOST_READS) {
        stack->reads[stack->read_count - 1].at = at;
        stack->reads[stack->read_count - 1].value = value;
    }
    return value;
}

/* stack_modules.c */
bool gompi_find_module(uintptr_t address, struct module *module);
const char *gompi_module_basename(const struct module *module);
void gompi_module_path(const struct module *module, char *path, size_t size);
/* Looks in the symbol table of the module's file. The name is empty if it is not there. */
void gompi_name_function(const struct native_frame *frame, char name[static NAME_LIMIT]);

/* stack_native.c. Each function adds the frames that belong to the program. */
void gompi_unwind_call(struct stack *stack, const struct frame *call);
void gompi_unwind_here(struct stack *stack);
void gompi_unwind_signal(struct stack *stack, const siginfo_t *info, const void *context);

/* stack_python.c */
void gompi_unwind_python(struct stack *stack);
/* An address within the interpreter, or 0 if the process has none. */
uintptr_t gompi_python_interpreter(void);
word gompi_python_thread(const word *args);
void gompi_python_text(const void *string, char text[static NAME_LIMIT]);

#pragma GCC visibility pop

#endif
