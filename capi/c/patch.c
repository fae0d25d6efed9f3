/* Sending libc's own system calls on memory through gompi_hook.
 *
 * Interposing symbols would miss the calls that free makes within libc, and would do nothing where the
 * library is loaded by dlopen. So the five-byte instruction that leads to each `syscall` in a few of
 * libc's functions becomes a jump to an island, a page within a jump's reach. The island repeats what
 * was jumped over and goes on to gompi_detour. One whole instruction is replaced at once, so other
 * threads may run meanwhile. The library is never unloaded, so the jumps stay good. */

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "adoption.h"

#ifdef __x86_64__

/* Here the registers are set for a system call, and rcx, which that would overwrite, has the address
 * of libc's instruction. This makes a struct system_call of them, beneath the red zone. All calls
 * that the hook cares for have numbers up to fork's, but for clone3. */
void gompi_detour(void);
__asm__(".pushsection .text; .hidden gompi_detour; .globl gompi_detour\n"
        "gompi_detour: .cfi_startproc; .cfi_undefined rip\n"
        "    cmp $57, %rax; jbe 1f; cmp $435, %rax; jne 2f\n"
        "1:  mov %rsp, %r11; lea -128(%rsp), %rsp\n"
        "    push %r11; push %rcx; push %r9; push %r8; push %r10; push %rdx; push %rsi; push %rdi; push %rax\n"
        "    mov %rsp, %rdi; push %rbx; mov %rsp, %rbx\n"
        "    sub $512, %rsp; and $-16, %rsp; fxsave64 (%rsp)\n"
        "    call gompi_hook\n"
        "    fxrstor64 (%rsp); mov %rbx, %rsp; pop %rbx\n"
        "    pop %rax; pop %rdi; pop %rsi; pop %rdx; pop %r10; pop %r8; pop %r9; pop %rcx; pop %rsp\n"
        "2:  jmp *%rcx\n"
        ".cfi_endproc; .popsection");

enum { JUMP_SIZE = 5, ISLAND_SIZE = 64, ANY_CALL = -1 };

static const struct wrapper {
    const char *name, *older_name;
    int number;
    bool makes_other_calls;
} wrappers[] = {
    {"_Fork", "fork", SYS_clone, true},    {"clone", NULL, SYS_clone, true},        {"syscall", NULL, ANY_CALL, false},
    {"munmap", NULL, SYS_munmap, false},   {"mmap", NULL, SYS_mmap, false},         {"mremap", NULL, SYS_mremap, false},
    {"madvise", NULL, SYS_madvise, false}, {"mprotect", NULL, SYS_mprotect, false}, {"brk", NULL, SYS_brk, false},
    {"shmat", NULL, SYS_shmat, false},
};

enum { WRAPPERS = sizeof wrappers / sizeof *wrappers, MAX_SITES = MAX_MARKS - WRAPPERS };

struct site {
    uint8_t *jump, *syscall;
};

struct plan {
    Dl_info libc;
    uint8_t *entries[WRAPPERS];
    struct site sites[MAX_SITES];
    int count;
};

static bool is_syscall(const uint8_t *code) { return code[0] == 0x0f && code[1] == 0x05; }

/* Whether the code is `mov $number, %reg`, or with any call the load of the last argument. */
static bool leads_to_call(const uint8_t *code, int number)
{
    if (number == ANY_CALL)
        return memcmp(code, "\x4c\x8b\x4c\x24\x08", JUMP_SIZE) == 0;
    return (code[0] & 0xf8) == 0xb8 && memcmp(code + 1, &number, sizeof number) == 0;
}

/* Skips a few instructions on registers alone, which work the same on an island. */
static uint8_t *skip_moves(uint8_t *code)
{
    enum { MOVE = 0x89, XOR = 0x31, WITH_BYTE = 0x83 };

    for (int moves = 0; moves < 8; moves++) {
        uint8_t *opcode = code + ((code[0] & 0xf0) == 0x40);
        if ((opcode[0] != MOVE && opcode[0] != XOR && opcode[0] != WITH_BYTE) || opcode[1] < 0xc0)
            break;
        code = opcode + 2 + (opcode[0] == WITH_BYTE);
    }
    return code;
}

/* Whether a function starts as other patchers and debuggers leave it: with a jump, the load of a
 * jump's target, or a breakpoint. */
static bool is_patched(const uint8_t *code)
{
    if (memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0) /* endbr64 */
        code += 4;
    return code[0] == 0xe9 || code[0] == 0xeb || code[0] == 0xff || code[0] == 0x68 || code[0] == 0xcc ||
           ((code[0] & 0xfe) == 0x48 && (code[1] & 0xf8) == 0xb8);
}

static bool find_sites(struct plan *plan, void *libc, int index)
{
    const struct wrapper *wrapper = &wrappers[index];
    uint8_t *entry = dlsym(libc, wrapper->name);
    const ElfW(Sym) *symbol = NULL;
    int calls = 0, before = plan->count;

    if (entry == NULL && wrapper->older_name != NULL)
        entry = dlsym(libc, wrapper->older_name);
    if (entry == NULL || !dladdr1(entry, &plan->libc, (void **)&symbol, RTLD_DL_SYMENT) || symbol == NULL || is_patched(entry))
        return false;
    plan->entries[index] = entry;
    for (uint8_t *code = entry; code < entry + symbol->st_size; code++) {
        calls += is_syscall(code);
        if (!leads_to_call(code, wrapper->number) || !is_syscall(skip_moves(code + JUMP_SIZE)))
            continue;
        if (plan->count == MAX_SITES)
            return false;
        plan->sites[plan->count++] = (struct site){code, skip_moves(code + JUMP_SIZE)};
    }
    return plan->count > before && (plan->count - before == calls || wrapper->makes_other_calls);
}

/* The kernel's own choice is near libc unless much has been mapped since. Then there is room above. */
static uint8_t *map_near(uint8_t *code)
{
    const word reach = 1 << 30, step = 16 << 20;

    for (word hint = 0; hint < reach; hint += step) {
        word page = KERNEL(SYS_mmap, hint ? (word)code + hint : 0, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
        if (failed(page))
            break;
        if (page - (word)code < reach && (word)code - page < reach)
            return (uint8_t *)page;
        KERNEL(SYS_munmap, page, PAGE);
    }
    return NULL;
}

static void build_island(uint8_t *island, struct site site)
{
    void (*detour)(void) = gompi_detour;

    island = mempcpy(island, site.jump, (size_t)(site.syscall - site.jump));
    island = mempcpy(mempcpy(island, "\x48\xb9", 2), &site.syscall, 8); /* movabs $syscall, %rcx */
    island = mempcpy(mempcpy(island, "\x49\xbb", 2), &detour, 8);       /* movabs $detour, %r11 */
    memcpy(island, "\x41\xff\xe3", 3);                                  /* jmp *%r11 */
}

static uint64_t eight_bytes(const void *at)
{
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* Changes a copy of the page and moves it into place, which no thread can see half done. The copy is a
 * mapping of libc's file too, so that profilers and debuggers still know the code. */
static bool write_jump(struct site site, const uint8_t *island, int libc_file, word libc_base)
{
    word page = (word)site.jump & -PAGE, size = page_up((word)site.jump + JUMP_SIZE) - page;
    word copy = KERNEL(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, libc_file, page - libc_base);
    int32_t distance = (int32_t)(island - (site.jump + JUMP_SIZE));

    if (failed(copy))
        return false;
    uint8_t *jump = (uint8_t *)memcpy((void *)copy, (void *)page, (size_t)size) + ((word)site.jump - page);
    memcpy(mempcpy(jump, "\xe9", 1), &distance, sizeof distance);
    if (KERNEL(SYS_mprotect, copy, size, PROT_READ | PROT_EXEC) == 0 &&
        KERNEL(SYS_mremap, copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, page) == page)
        return true;
    KERNEL(SYS_munmap, copy, size);
    return false;
}

static bool write_jumps(const struct plan *plan, const uint8_t *islands)
{
    int file = open(plan->libc.dli_fname, O_RDONLY | O_CLOEXEC), written = 0;

    if (file < 0)
        return false;
    while (written < plan->count && write_jump(plan->sites[written], islands + written * ISLAND_SIZE, file, (word)plan->libc.dli_fbase))
        written++;
    close(file);
    return written == plan->count;
}

static void mark(const void *code) { gompi_table.marks[gompi_table.mark_count++] = (struct mark){code, eight_bytes(code)}; }

/* Jumps that were written before a failure do no harm: with nothing adopted, the hook changes nothing. */
bool gompi_patch_libc(void)
{
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    struct plan plan = {.count = 0};

    for (int i = 0; i < WRAPPERS; i++)
        if (libc == NULL || !find_sites(&plan, libc, i))
            return false;
    uint8_t *islands = map_near(plan.entries[0]);
    if (islands == NULL)
        return false;
    for (int i = 0; i < plan.count; i++)
        build_island(islands + i * ISLAND_SIZE, plan.sites[i]);
    if (KERNEL(SYS_mprotect, islands, PAGE, PROT_READ | PROT_EXEC) != 0 || !write_jumps(&plan, islands))
        return false;
    for (int i = 0; i < plan.count; i++)
        mark(plan.sites[i].jump);
    for (int i = 0; i < WRAPPERS; i++)
        if (memcmp(plan.entries[i], "\xe9", 1) != 0) /* or it is a site too */
            mark(plan.entries[i]);
    return true;
}

bool gompi_patches_intact(void)
{
    for (int i = 0; i < gompi_table.mark_count; i++)
        if (eight_bytes(gompi_table.marks[i].at) != gompi_table.marks[i].bytes)
            return false;
    return true;
}

#endif
