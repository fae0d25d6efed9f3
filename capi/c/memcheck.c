/* Working with the memory checkers, AddressSanitizer and valgrind's memcheck.
 *
 * The first does not see the library's loads and stores, and neither sees those of the kernel or of another
 * rank. So core/observe brings each call's buffers here to be checked. */

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host.h"
#include "valgrind.h"

/* These exist only in a program that was built with -fsanitize=address. */
PUBLIC void *__asan_region_is_poisoned(void *start, size_t size) __attribute__((weak));
PUBLIC void __asan_report_error(void *pc, void *frame_pointer, void *stack_pointer, void *address, int is_write, size_t size)
    __attribute__((weak));

/* door.Access */
enum access { WRITES, READS, SENDS_BYTES, SENDS_NUMBERS };

/* (address, size, access) */
static word check_buffer(const word *args)
{
    word *record = gompi_host.current->record;
    void *bad = __asan_region_is_poisoned ? __asan_region_is_poisoned((void *)args[0], (size_t)args[1]) : NULL;

    if (bad != NULL)
        __asan_report_error((void *)record[1], (void *)record[0], record + 2, bad, args[2] == WRITES, (size_t)args[1]);
    ask_valgrind(args[2] == SENDS_NUMBERS ? MEMCHECK_CHECK_DEFINED : MEMCHECK_CHECK_ADDRESSABLE, args[0], args[1]);
    /* Memcheck would carry uninitialized bytes into shared memory, and not see another rank overwrite them. */
    if (args[2] >= SENDS_BYTES)
        ask_valgrind(MEMCHECK_DEFINE_IF_ADDRESSABLE, args[0], args[1]);
    return 0;
}

/* The checkers' stacks then lead from the program's call straight to the check. */
static word check_from_call(const word *args) { return gompi_call_from(gompi_host.current->record, check_buffer, args); }

#define SUPPRESS(kind, frames) "{\ngompi\nMemcheck:" kind "\n" frames "\n}\n"

static const char suppressions[] =
    /* Go's runtime looks at unused words of the stacks that it moves and scans. */
    SUPPRESS("Cond", "fun:runtime.*")
    SUPPRESS("Value8", "fun:runtime.*")
    /* The library's threads are still running at exit. */
    SUPPRESS("Leak", "fun:calloc\n...\nfun:gompi_*_thread")
    /* Under LD_AUDIT, which mpiexec sets, glibc ends by freeing blocks that its loader allocated. */
    SUPPRESS("Free", "fun:free\n...\nfun:__libc_freeres");

/* Valgrind reads suppressions only from a file, and does so at once. */
static void load_suppressions(void)
{
    char option[64];
    int file = memfd_create("gompi.supp", MFD_CLOEXEC);

    snprintf(option, sizeof option, "--suppressions=/proc/self/fd/%d", file);
    if (write(file, suppressions, sizeof suppressions - 1) > 0)
        ask_valgrind(VALGRIND_CHANGE_OPTION, (uintptr_t)option, 0);
    close(file);
}

__attribute__((constructor)) static void find_memory_checker(void)
{
    bool memcheck = ask_valgrind(MEMCHECK_DEFINE_IF_ADDRESSABLE, 0, 0) != 0;

    if (memcheck)
        load_suppressions();
    if (memcheck || __asan_region_is_poisoned)
        gompi_host.check_memory = check_from_call;
}

/* Memcheck warns at exit of the ranges that runtime.c had it ignore. */
__attribute__((destructor)) static void heed_all_memory(void) { ask_valgrind(MEMCHECK_HEED_RANGE, 0, UINTPTR_MAX); }
