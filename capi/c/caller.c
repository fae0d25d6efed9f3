/* Finding the code that made an MPI call. The stack is unwound only when somebody asks. The
 * unwinder cannot pass Go's frames, so it starts above them, from the frame's record. */

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <string.h>

#include "host.h"

enum { DEEPEST = 12 };

#if defined __x86_64__
/* backtrace, as if called by the function whose registers these were before its last call. */
int gompi_backtrace_from(void **returns, int most, word stack_pointer, word frame_pointer);
__asm__(".pushsection .text\n"
        ".type gompi_backtrace_from, @function\n"
        "gompi_backtrace_from:\n"
        ".cfi_startproc\n"
        "push %rbx; push %r12; push %rax\n"
        "mov %rdx, %rbx; mov %rcx, %r12\n"
        ".cfi_def_cfa %rbx, 0\n"
        ".cfi_register %rbp, %r12\n"
        "call backtrace@PLT\n"
        "pop %rcx; pop %r12; pop %rbx\n"
        "ret\n"
        ".cfi_endproc\n"
        ".popsection");

static int trace(word *record, void **returns)
{
    return gompi_backtrace_from(returns, DEEPEST, (word)(record + 2), record[0]);
}
#else
/* Every call comes through cgo here, and functions keep a chain of frame records. */
static int trace(word *record, void **returns)
{
    enum { LARGEST_FRAME = 1 << 12 };
    int count = 0;

    for (; count < DEEPEST; record = (word *)record[0]) {
        returns[count++] = (void *)record[1];
        if ((uintptr_t)(record[0] - (word)record) > LARGEST_FRAME)
            break;
    }
    return count;
}
#endif

/* Bindings for other languages, such as libmpi_mpifh and libmpichfort, count as the library. */
static int is_mpi_at(struct dl_phdr_info *module, size_t size, void *address)
{
    const char *slash = strrchr(module->dlpi_name, '/'), *name = slash ? slash + 1 : module->dlpi_name;

    (void)size;
    if (strncmp(name, "libmpi", 6) != 0 && strncmp(name, "libgompi", 8) != 0)
        return false;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && (uintptr_t)address - module->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    return false;
}

word gompi_caller(const word *args)
{
    void *returns[DEEPEST];
    word *record = gompi_host.current->record;

    (void)args;
    for (int i = 0, count = record != NULL ? trace(record, returns) : 0; i < count; i++)
        if (!dl_iterate_phdr(is_mpi_at, returns[i]))
            return (word)returns[i] - 1;
    return 0;
}

/* Returns the file that holds an address, the address within it, and the symbol or null. */
word gompi_locate(const word *args)
{
    static word place[3];
    struct link_map *module;
    Dl_info about;

    if (!dladdr1((void *)args[0], &about, (void **)&module, RTLD_DL_LINKMAP))
        return 0;
    place[0] = (word)module->l_name;
    place[1] = args[0] - (word)module->l_addr;
    place[2] = (word)about.dli_sname;
    return (word)place;
}
