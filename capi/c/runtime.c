/* What Go's runtime gets from the system: its arguments, its memory and its threads. When a limit
 * refuses one, the runtime would print its stacks. The linker puts the __wrap_ functions in between. */

#include "runtime.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include "valgrind.h"

enum { REASON_SIZE = 240 };

/* Returns a limit in the unit of the shell's ulimit, or 0 if there is none. */
static unsigned long limit_of(int resource, unsigned long unit)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (limit.rlim_cur + unit - 1) / unit : 0;
}

static bool can_map(size_t size, int protection)
{
    void *trial = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size) == 0;
}

static _Noreturn void explain_memory(size_t size, int error)
{
    /* Only writable memory counts as data. */
    bool space = limit_of(RLIMIT_AS, 1) && !(limit_of(RLIMIT_DATA, 1) && can_map(size, PROT_NONE));
    int resource = error == EAGAIN ? RLIMIT_MEMLOCK : space ? RLIMIT_AS : RLIMIT_DATA;
    char reason[REASON_SIZE], remedy[80] = "Check the call's counts, or free unused objects";

    if (limit_of(resource, 1))
        snprintf(remedy, sizeof remedy, "Raise ulimit -%c, which is %lu", error == EAGAIN ? 'l' : space ? 'v' : 'd',
                 limit_of(resource, 1024));
    snprintf(reason, sizeof reason, "the system refused %zu MiB more for gompi's own use. %s.", ((size - 1) >> 20) + 1, remedy);
    gompi_lack_memory(reason);
}

/* The runtime reserves over 1 GiB for tables, and later maps the few pages that it uses at fixed places
 * in there. Under ulimit -v it is given addresses far from all others instead, which cost nothing. */
static uintptr_t lend_addresses(size_t size)
{
    static _Atomic uintptr_t next = (uintptr_t)0x4800 << 32; /* above Go's heap, and below the executable */
    uintptr_t start = (next += size) - size;
    void *probe = mmap((void *)start, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    return probe != MAP_FAILED && munmap(probe, 1) == 0 && probe == (void *)start ? start : 0;
}

/* Goroutines' stacks lie in the heap. Memcheck forbids what a stack has left, and Go later uses that for other things. */
static void show_heap_to_valgrind(uintptr_t start, size_t size)
{
    ask_valgrind(VALGRIND_REGISTER_STACK, start, start + size - 1);
    ask_valgrind(MEMCHECK_IGNORE_RANGE, start, size);
}

uintptr_t __real_x_cgo_mmap(void *address, uintptr_t size, int protection, int flags, int fd, uint32_t offset);

uintptr_t __wrap_x_cgo_mmap(void *address, uintptr_t size, int protection, int flags, int fd, uint32_t offset)
{
    enum { LARGE = 8 << 20 };
    uintptr_t result = 0;

    if (address == NULL && protection == PROT_NONE && size >= LARGE && limit_of(RLIMIT_AS, 1))
        result = lend_addresses(size);
    if (result == 0)
        result = __real_x_cgo_mmap(address, size, protection, flags, fd, offset);
    if (result == ENOMEM || result == EAGAIN)
        explain_memory(size, (int)result);
    if (flags & MAP_FIXED && protection & PROT_WRITE)
        show_heap_to_valgrind(result, size);
    return result;
}

static int add_thread_local_size(struct dl_phdr_info *module, size_t size, void *sum)
{
    (void)size;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++)
        if (part->p_type == PT_TLS)
            *(size_t *)sum += part->p_memsz + part->p_align;
    return 0;
}

static size_t stack_size = 1 << 20;

/* A thread's stack would otherwise be as large as ulimit -s. */
int __real_pthread_attr_init(pthread_attr_t *attributes);

int __wrap_pthread_attr_init(pthread_attr_t *attributes)
{
    __real_pthread_attr_init(attributes);
    return pthread_attr_setstacksize(attributes, stack_size);
}

void gompi_need_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    enum { TRIES = 20, PAUSE_US = 5000, GUARD_SIZE = 1 << 16 }; /* other processes may be about to end */
    char reason[REASON_SIZE];
    int failure;

    for (int tries = 1; (failure = __real_pthread_create(thread, attributes, body, argument)) == EAGAIN && tries < TRIES; tries++)
        usleep(PAUSE_US);
    if (!failure)
        return;
    if (!can_map(stack_size + GUARD_SIZE, PROT_READ | PROT_WRITE))
        explain_memory(stack_size + GUARD_SIZE, errno);
    snprintf(reason, sizeof reason, "cannot start a thread: %s. Raise ulimit -u, which counts all of a user's threads, "
                                    "or the container's limit on processes.", strerror(failure));
    gompi_lack_thread(reason);
}

/* The layout is the kernel's: the arguments, a null, the variables, a null, and the auxiliary vector. */
char **gompi_runtime_arguments(int argc, char *const argv[], char *const variables[])
{
    static const unsigned long copied[] = {AT_PAGESZ, AT_HWCAP, AT_HWCAP2, AT_SECURE, AT_SYSINFO_EHDR};
    enum { COPIED = sizeof copied / sizeof *copied, LEAST_MEMORY = 36 << 20, TIGHT_MIB = 1536 };
    static char seed[16]; /* the kernel's is the same in all children of a process */
    size_t count = 0, space = limit_of(RLIMIT_AS, 1 << 20);

    /* With less, a malloc of the runtime's could be the first to fail, which has no wrapper. */
    if (!can_map(LEAST_MEMORY, PROT_READ | PROT_WRITE))
        explain_memory(LEAST_MEMORY, errno);
    if (space != 0 && space < TIGHT_MIB) /* malloc would reserve 64 MiB for each of the runtime's threads */
        mallopt(M_ARENA_MAX, 1);
    dl_iterate_phdr(add_thread_local_size, &stack_size); /* libc takes it out of each thread's stack */

    while (variables[count] != NULL)
        count++;
    size_t size = ((size_t)argc + 1 + count + 1 + 2 * (COPIED + 2)) * sizeof(char *);
    char **words = (char **)__wrap_x_cgo_mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(words, argv, (size_t)argc * sizeof *argv);
    memcpy(words + argc + 1, variables, count * sizeof *variables);

    ElfW(auxv_t) *fact = (ElfW(auxv_t) *)(words + argc + 1 + count + 1);
    for (int i = 0; i < COPIED; i++)
        *fact++ = (ElfW(auxv_t)){copied[i], {getauxval(copied[i])}};
    if (getrandom(seed, sizeof seed, GRND_NONBLOCK) == sizeof seed)
        *fact = (ElfW(auxv_t)){AT_RANDOM, {(uintptr_t)seed}};
    return words;
}
