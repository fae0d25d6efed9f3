/* Finding the executable or shared library that holds an address, and the function there. */

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stack.h"

static bool holds(const struct dl_phdr_info *loaded, uintptr_t address)
{
    for (const ElfW(Phdr) *part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && address - loaded->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    return false;
}

struct search {
    uintptr_t address;
    struct dl_phdr_info found;
};

static int consider(struct dl_phdr_info *loaded, size_t size, void *argument)
{
    struct search *search = argument;

    (void)size;
    memcpy(&search->found, loaded, offsetof(struct dl_phdr_info, dlpi_adds));
    return holds(loaded, search->address);
}

static void read_notes(struct module *module, const ElfW(Phdr) *part)
{
    size_t mask = part->p_align == 8 ? 7 : 3;
    const char *notes = (const char *)(module->bias + part->p_vaddr);

    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= part->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        const char *owner = (const char *)(note + 1);
        size_t content = (at + sizeof *note + note->n_namesz + mask) & ~mask;

        if ((at = (content + note->n_descsz + mask) & ~mask) > part->p_memsz || note->n_namesz != 4)
            continue;
        module->has_go_code |= strcmp(owner, "Go") == 0;
        if (note->n_type == NT_GNU_BUILD_ID && strcmp(owner, "GNU") == 0) {
            module->build_id = (const unsigned char *)notes + content;
            module->build_id_size = note->n_descsz;
        }
    }
}

bool gompi_find_module(uintptr_t address, struct module *module)
{
    struct search search = {.address = address};

    if (!dl_iterate_phdr(consider, &search))
        return false;
    *module = (struct module){.name = search.found.dlpi_name, .bias = search.found.dlpi_addr};
    for (int i = 0; i < search.found.dlpi_phnum; i++)
        if (search.found.dlpi_phdr[i].p_type == PT_NOTE)
            read_notes(module, &search.found.dlpi_phdr[i]);
    return true;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE
/* GCC's unwinder calls this function of glibc 2.35, and the library must also load on 2.28. */
__attribute__((visibility("hidden"))) int __wrap__dl_find_object(void *address, struct dl_find_object *result)
{
    struct search search = {.address = (uintptr_t)address};

    if (!dl_iterate_phdr(consider, &search))
        return -1;
    *result = (struct dl_find_object){0};
    for (int i = 0; i < search.found.dlpi_phnum; i++)
        if (search.found.dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
            result->dlfo_eh_frame = (void *)(search.found.dlpi_addr + search.found.dlpi_phdr[i].p_vaddr);
    return 0;
}
#endif

const char *gompi_module_basename(const struct module *module)
{
    const char *slash = strrchr(module->name, '/');
    return slash != NULL ? slash + 1 : module->name;
}

void gompi_module_path(const struct module *module, char *path, size_t size)
{
    if (module->name[0] == '\0') {
        ssize_t length = readlink("/proc/self/exe", path, size - 1);
        path[length < 0 ? 0 : length] = '\0';
        return;
    }
    size_t used = module->name[0] != '/' && getcwd(path, size) != NULL ? strlen(path) : 0;
    snprintf(path + used, size - used, "%s%s", used > 0 ? "/" : "", module->name);
}

static bool within(size_t offset, size_t length, size_t size) { return offset <= size && length <= size - offset; }

static void search_symbols(const char *file, size_t size, uintptr_t address, char name[static NAME_LIMIT])
{
    const ElfW(Ehdr) *header = (const void *)file;

    if (size < sizeof *header || !within(header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)), size))
        return;
    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) || table->sh_link >= header->e_shnum)
            continue;
        const ElfW(Shdr) *names = &sections[table->sh_link];
        if (!within(table->sh_offset, table->sh_size, size) || !within(names->sh_offset, names->sh_size, size))
            continue;
        const ElfW(Sym) *first = (const void *)(file + table->sh_offset);
        for (const ElfW(Sym) *symbol = first; symbol < first + table->sh_size / sizeof *symbol; symbol++)
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && address - symbol->st_value < symbol->st_size &&
                symbol->st_name < names->sh_size) {
                snprintf(name, NAME_LIMIT, "%s", file + names->sh_offset + symbol->st_name);
                return;
            }
    }
}

/* dladdr would know only the exported functions, and an executable exports none. */
void gompi_name_function(const struct native_frame *frame, char name[static NAME_LIMIT])
{
    int fd = open(frame->module.name[0] != '\0' ? frame->module.name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);

    name[0] = '\0';
    if (fd < 0)
        return;
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (file == MAP_FAILED)
        return;
    search_symbols(file, size, frame->pc - frame->module.bias, name);
    munmap(file, size);
}
