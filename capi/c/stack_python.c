/* Reading the frames of the Python code that the current thread runs.
 *
 * mpi4py releases the interpreter's lock round a call, and waiting for that lock could deadlock. So this
 * reads the thread's frames directly, which cannot change while the thread is here, and calls only functions
 * that need no lock. The symbols are weak, so they are null in a process without Python. */

#include <string.h>

#include "stack.h"

#define FROM_PYTHON extern __attribute__((weak, visibility("default")))
FROM_PYTHON const char PyCode_Type[];
FROM_PYTHON const char *Py_GetVersion(void);
FROM_PYTHON const char *PyGILState_GetThisThreadState(void);
FROM_PYTHON int PyFrame_GetLineNumber(const void *frame);
FROM_PYTHON int PyCode_Addr2Line(const void *code, int offset);
FROM_PYTHON int PyUnstable_InterpreterFrame_GetLine(const void *frame);
FROM_PYTHON word PyUnicode_GetLength(const void *string);
FROM_PYTHON uint32_t PyUnicode_ReadChar(const void *string, word index);

enum { OBJECT_TYPE = 8, NOT_THERE = -1, CODE_INSTRUCTIONS_3_11 = 184 };

/* The offsets of fields in CPython's structures, from its headers. */
static const struct layout {
    char version[6];
    short thread_c_frame, current_frame; /* the second is in the C frame, or in the thread if there is none */
    short frame_previous, frame_code, frame_position;
    short code_file; /* the function's name is in the next word */
} layouts[] = {
    {"3.8.", NOT_THERE, 24, 24, 32, 104, 104},
    {"3.9.", NOT_THERE, 24, 24, 32, 104, 104},
    {"3.10.", NOT_THERE, 24, 24, 32, 96, 104},
    {"3.11.", 56, 8, 48, 32, 56, 112},
    {"3.12.", 56, 0, 8, 0, 56, 112},
    {"3.13.", NOT_THERE, 72, 8, 0, 56, 112},
    {"3.14.", NOT_THERE, 72, 8, 0, 56, 112},
};

static const struct layout *find_layout(void)
{
    for (size_t i = 0; Py_GetVersion != NULL && i < sizeof layouts / sizeof *layouts; i++)
        if (strncmp(Py_GetVersion(), layouts[i].version, strlen(layouts[i].version)) == 0)
            return &layouts[i];
    return NULL;
}

uintptr_t gompi_python_interpreter(void) { return (uintptr_t)Py_GetVersion; }

word gompi_python_thread(const word *args)
{
    (void)args;
    return PyGILState_GetThisThreadState != NULL ? (word)PyGILState_GetThisThreadState() : 0;
}

static int line_of(const struct layout *layout, const char *frame, const char *code, word position)
{
    if (PyUnstable_InterpreterFrame_GetLine != NULL)
        return PyUnstable_InterpreterFrame_GetLine(frame);
    if (layout->thread_c_frame != NOT_THERE)
        return PyCode_Addr2Line(code, (int)(position - (word)code - CODE_INSTRUCTIONS_3_11));
    return PyFrame_GetLineNumber(frame);
}

void gompi_unwind_python(struct stack *stack)
{
    enum { TAG_BITS = 3 };
    const struct layout *layout = find_layout();
    const char *holder = (const char *)gompi_python_thread(NULL);

    if (layout == NULL || holder == NULL)
        return;
    if (layout->thread_c_frame != NOT_THERE)
        holder = (const char *)gompi_read_for(stack, holder + layout->thread_c_frame);
    for (const char *link = holder + layout->current_frame, *frame;
         stack->python_count < MOST_PYTHON_FRAMES && (frame = (const char *)gompi_read_for(stack, link)) != NULL;
         link = frame + layout->frame_previous) {
        const char *code = (const char *)(gompi_read_for(stack, frame + layout->frame_code) & ~(word)TAG_BITS);
        /* The interpreter's own frames have no code object. A free-threaded build has its type elsewhere. */
        if (code == NULL || *(const char *const *)(code + OBJECT_TYPE) != PyCode_Type)
            continue;
        const void *const *names = (const void *)(code + layout->code_file);
        int line = line_of(layout, frame, code, gompi_read_for(stack, frame + layout->frame_position));
        stack->python[stack->python_count++] = (struct python_frame){.function = names[1], .file = names[0], .line = line};
    }
}

/* Python's own conversion to UTF-8 allocates. */
void gompi_python_text(const void *string, char text[static NAME_LIMIT])
{
    enum { LONGEST_CHARACTER = 4 };
    char *next = text;

    for (word i = 0, length = PyUnicode_GetLength(string); i < length && next < text + NAME_LIMIT - LONGEST_CHARACTER; i++) {
        uint32_t character = PyUnicode_ReadChar(string, i);
        int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

        *next++ = (char)(following == 0 ? character : 0xff80u >> following | character >> 6 * following);
        while (following-- > 0)
            *next++ = (char)(0x80 | (character >> 6 * following & 0x3f));
    }
    *next = '\0';
}
