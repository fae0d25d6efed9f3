/* Calling a function so that unwinders see it called by the program's call of MPI. Go's frames lie in between,
 * and have none of the tables that most unwinders need. */

#include "host.h"

#if defined __x86_64__
/* A record has the layout of the start of a frame, so this function claims it as its own. */
__asm__(".pushsection .text\n"
        ".globl gompi_call_from\n"
        ".hidden gompi_call_from\n"
        ".type gompi_call_from, @function\n"
        "gompi_call_from:\n"
        ".cfi_startproc\n"
        "push %rbp\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset %rbp, -16\n"
        "mov %rdi, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "mov %rdx, %rdi\n"
        "call *%rsi\n"
        "pop %rbp\n"
        ".cfi_def_cfa %rsp, 8\n"
        "ret\n"
        ".cfi_endproc\n"
        ".size gompi_call_from, . - gompi_call_from\n"
        ".popsection");
#else
word gompi_call_from(const word *record, service *function, const word *args)
{
    (void)record;
    return function(args);
}
#endif
