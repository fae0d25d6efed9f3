/* The file behind adopted memory. The page at an address lies at the rank's base plus that address. */

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "adoption.h"

#ifdef __x86_64__

static struct {
    int fd;
    word base;
    struct stat identity;
} file = {.fd = -1};

void gompi_use_file(int fd, word base)
{
    file.fd = fd;
    file.base = base;
    KERNEL(SYS_fstat, fd, &file.identity);
}

/* The program may have closed the descriptor, and its number may now be that of another file. */
bool gompi_file_is_open(void)
{
    struct stat now = {0};

    return KERNEL(SYS_fstat, file.fd, &now) == 0 && now.st_dev == file.identity.st_dev && now.st_ino == file.identity.st_ino;
}

bool gompi_write_file(word start, word end) { return KERNEL(SYS_pwrite64, file.fd, start, end - start, file.base + start) == end - start; }

bool gompi_map_file(word start, word end, int protection, int flags)
{
    return !failed(KERNEL(SYS_mmap, start, end - start, protection, flags | MAP_FIXED, file.fd, file.base + start));
}

void gompi_discard(word start, word end)
{
    if (gompi_file_is_open())
        KERNEL(SYS_fallocate, file.fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, file.base + start, end - start);
}

/* Finds the first run of pages between *end and the limit that is not a hole. */
bool gompi_next_data(word *start, word *end, word limit)
{
    word data = KERNEL(SYS_lseek, file.fd, file.base + *end, SEEK_DATA);

    if (*end >= limit || data == -ENXIO || data >= file.base + limit)
        return false;
    *start = failed(data) ? *end : data - file.base;
    word hole = KERNEL(SYS_lseek, file.fd, file.base + *start, SEEK_HOLE);
    *end = failed(hole) || hole - file.base > limit ? limit : hole - file.base;
    return true;
}

/* Copies adopted pages into zeroed memory, and leaves untouched there what is untouched here. */
bool gompi_read_file(word to, word start, word end)
{
    for (word at, run_end = start; gompi_next_data(&at, &run_end, end);) {
        for (word got; at < run_end; at += got)
            if ((got = KERNEL(SYS_pread64, file.fd, to + at - start, run_end - at, file.base + at)) <= 0)
                return false;
    }
    return true;
}

struct reader {
    word fd, next, size;
    char buffer[256];
};

/* Returns a newline at the end too. */
static char read_char(struct reader *in)
{
    if (in->next >= in->size) {
        in->next = 0;
        in->size = KERNEL(SYS_read, in->fd, in->buffer, sizeof in->buffer);
    }
    return in->size > 0 ? in->buffer[in->next++] : '\n';
}

static word read_number(struct reader *in, unsigned radix, char until)
{
    uintptr_t number = 0;

    for (char c; (c = read_char(in)) != until && c != '\n';)
        number = number * radix + (unsigned)(c >= 'a' ? c - 'a' + 10 : c - '0');
    return (word)number;
}

static void forget(word start, word end)
{
    struct range *first, *last;

    if (start < end && gompi_isolate(start, end, &first, &last))
        gompi_remove(first, last);
}

/* Drops from the table what the kernel says is no longer mapped from the file. This is for when a
 * change may have passed the hooks. */
void gompi_reconcile(void)
{
    struct reader maps = {.fd = KERNEL(SYS_open, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC)};
    word checked = 0;

    if (failed(maps.fd))
        return;
    for (word start; start = read_number(&maps, 16, '-'), maps.size > 0; read_number(&maps, 0, '\n')) {
        word end = read_number(&maps, 16, ' ');
        bool shared = (read_number(&maps, 256, ' ') & 0xff) == 's' - 'a' + 10;
        word offset = read_number(&maps, 16, ' ');
        read_number(&maps, 0, ' '); /* the device */
        if (read_number(&maps, 10, ' ') == (word)file.identity.st_ino && shared && offset == file.base + start) {
            forget(checked, start);
            checked = end;
        }
    }
    forget(checked, INTPTR_MAX);
    KERNEL(SYS_close, maps.fd);
}

#endif
