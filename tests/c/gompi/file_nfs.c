/* Files are consistent on NFS. Each rank is a host with a model of Linux's client, which takes the place
 * of libc's syscall for the library: it caches pages and the size until a lock is taken, writes back at
 * fsync and at unlocking, and without a lock writes back whole pages.
 *
 * ranks: 2+
 */
#include "../io/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/magic.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <sys/vfs.h>

enum { PAGE = 4096, ROOM = 16 * PAGE, TURNS = 40 };

static int statfs_says_nfs, name_cached_as_absent;
static struct client {
    int fd, locked;
    long size; /* or -1 */
    char data[ROOM], dirty[ROOM], cached[ROOM / PAGE];
} client = {.fd = -1};

static void write_back(void) {
    for (long i = 0, end; i < client.size; i = end + 1) {
        for (end = i; end < client.size && client.dirty[end];) end++;
        if (end > i) CHECK_INT(pwrite(client.fd, client.data + i, (size_t)(end - i), i), end - i);
    }
    memset(client.dirty, 0, ROOM);
}

static void load(long offset, long size) {
    if (client.size < 0) client.size = lseek(client.fd, 0, SEEK_END);
    for (long page = offset / PAGE; page * PAGE < offset + size && page < ROOM / PAGE; page++) {
        if (client.cached[page]) continue;
        client.cached[page] = 1;
        memset(client.data + page * PAGE, 0, PAGE);
        (void)!pread(client.fd, client.data + page * PAGE, PAGE, page * PAGE);
    }
}

static long cached_read(char *into, long size, long offset) {
    load(offset, size);
    if (size > client.size - offset) size = client.size - offset;
    if (size <= 0) return 0;
    memcpy(into, client.data + offset, (size_t)size);
    return size;
}

static long cached_write(const char *from, long size, long offset) {
    long low = offset, high = offset + size;
    load(offset, size);
    memcpy(client.data + offset, from, (size_t)size);
    if (client.size < high) client.size = high;
    if (!client.locked) low = low / PAGE * PAGE, high = (high + PAGE - 1) / PAGE * PAGE;
    memset(client.dirty + low, 1, (size_t)(high - low));
    return size;
}

static int lock(int command, struct flock *region) {
    write_back();
    if ((client.locked = region->l_type != F_UNLCK)) {
        client.size = -1;
        memset(client.cached, 0, sizeof client.cached);
    }
    return fcntl(client.fd, command, region);
}

long syscall(long number, ...) {
    static long (*real)(long, ...);
    long a[6];
    va_list list;

    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (real == NULL) real = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    if (number == SYS_openat && name_cached_as_absent) {
        name_cached_as_absent = 0;
        errno = ENOENT;
        return -1;
    }
    if (a[0] == client.fd) {
        if (number == SYS_pread64) return cached_read((char *)a[1], a[2], a[3]);
        if (number == SYS_pwrite64) return cached_write((char *)a[1], a[2], a[3]);
        if (number == SYS_fcntl) return lock((int)a[1], (struct flock *)a[2]);
        if (number == SYS_lseek) return load(0, 0), client.size;
        if (number == SYS_fsync) write_back();
    }
    long result = real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    if (number == SYS_openat) client = (struct client){.fd = (int)result, .size = -1};
    if (number == SYS_fstatfs && statfs_says_nfs) ((struct statfs *)a[1])->f_type = NFS_SUPER_MAGIC;
    return result;
}

static int owner(int i) { return i % world_size; }

/* The file must hold so many ints, each its index plus base. */
static void expect(MPI_File file, int count, int base) {
    int got[ROOM / sizeof(int)], wrong = 0;
    MPI_Status status;
    OK(MPI_File_read_at(file, 0, got, COUNT_OF(got), MPI_INT, &status));
    CHECK_INT(count_in(&status, MPI_INT), count);
    for (int i = 0; i < count; i++) wrong += got[i] != base + i;
    CHECK_INT(wrong, 0);
    OK(MPI_Barrier(MPI_COMM_WORLD));
}

/* Every rank writes its ints between the others', with the old ones in its cache. */
static void interleave(MPI_File file, int base, int together) {
    int mine[TURNS];
    for (int i = 0; i < TURNS; i++) mine[i] = base + i * world_size + world_rank;
    view_in_turn(file, MPI_COMM_WORLD, 1, "native");
    OK((together ? MPI_File_write_at_all : MPI_File_write_at)(file, 0, mine, TURNS, MPI_INT, MPI_STATUS_IGNORE));
    /* A rank reads its own data with no sync, whichever host has written or reads them. */
    int back[TURNS];
    OK((together ? MPI_File_read_at : MPI_File_read_at_all)(file, 0, back, TURNS, MPI_INT, MPI_STATUS_IGNORE));
    CHECK(memcmp(back, mine, sizeof mine) == 0);
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    settle(file, MPI_COMM_WORLD);
    expect(file, TURNS * world_size, base);
}

static void one_handle(const char *name) {
    MPI_File file;
    int count = TURNS * world_size;
    name_cached_as_absent = world_rank > 0;
    OK(MPI_File_open(MPI_COMM_WORLD, name, SCRATCH, MPI_INFO_NULL, &file));
    CHECK_INT(size_of_file(file), 0);
    interleave(file, 1000, 0);
    interleave(file, 2000, 0);
    interleave(file, 3000, 1);
    OK(MPI_File_set_atomicity(file, 1));
    interleave(file, 4000, 0);
    OK(MPI_File_set_atomicity(file, 0));

    OK(MPI_File_seek_shared(file, 0, MPI_SEEK_END));
    for (int i = count; i < count + 2 * world_size; i++) {
        if (owner(i) == world_rank) OK(MPI_File_write_shared(file, &(int){4000 + i}, 1, MPI_INT, MPI_STATUS_IGNORE));
        OK(MPI_Barrier(MPI_COMM_WORLD));
    }
    settle(file, MPI_COMM_WORLD);
    CHECK_INT(size_of_file(file), (count + 2 * world_size) * sizeof(int));
    expect(file, count + 2 * world_size, 4000);
    OK(MPI_File_set_size(file, 3 * sizeof(int)));
    CHECK_INT(size_of_file(file), 3 * sizeof(int));
    expect(file, 3, 4000);
    OK(MPI_File_close(&file));
}

/* Rank 0 writes through a handle of its own, and the others only read. */
static void reader_and_writer(const char *name) {
    MPI_File file;
    int values[3];
    for (int turn = 0; turn < 2; turn++) {
        if (turn == (world_rank > 0))
            OK(MPI_File_open(MPI_COMM_SELF, name, turn ? MPI_MODE_RDONLY : SCRATCH, MPI_INFO_NULL, &file));
        OK(MPI_Barrier(MPI_COMM_WORLD));
    }
    for (int count = 1; count <= COUNT_OF(values); count++) {
        for (int i = 0; i < count; i++) values[i] = 10 * count + i;
        if (world_rank == 0) OK(MPI_File_write_at(file, 0, values, count, MPI_INT, MPI_STATUS_IGNORE));
        settle(file, MPI_COMM_WORLD);
        expect(file, count, 10 * count);
    }
    OK(MPI_File_close(&file));
}

int main(void) {
    MPI_Comm host;
    check_start();
    one_handle("nfs:named");
    reader_and_writer("nfs:named-too");
    OK(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
    if (size_of(host) < world_size) {
        statfs_says_nfs = 1;
        one_handle("found");
        reader_and_writer("found-too");
    }
    OK(MPI_Comm_free(&host));
    return check_finish();
}
