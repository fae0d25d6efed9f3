/* The library takes no standard descriptor, and never touches a file that has got one of its numbers.
 * ranks: 1 2
 * unchecked: it closes the library's descriptors */
#include "check.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "garbage.h"

enum { saved = 200, size = 1 << 20 };

static char port[MPI_MAX_PORT_NAME], data[size];
static MPI_File file;

/* Enough for the runtime to have pages to give back. */
static void fill_and_empty_heap(void) {
    static MPI_Info infos[10000];
    memset(data, 'x', MPI_MAX_INFO_VAL - 1);
    for (int i = 0; i < COUNT_OF(infos); i++) {
        OK(MPI_Info_create(&infos[i]));
        OK(MPI_Info_set(infos[i], "key", data));
    }
    for (int i = 0; i < COUNT_OF(infos); i++) OK(MPI_Info_free(&infos[i]));
    make_garbage(30000);
}

static void start_without_standard_descriptors(void) {
    char name[64];
    int open_ones = 0;
    for (int fd = 0; fd < 3; fd++) dup2(fd, saved + fd), close(fd);
    check_start();
    snprintf(name, sizeof name, "descriptors-%d", (int)getpid());
    OK(MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    unlink(name);
    OK(MPI_Open_port(MPI_INFO_NULL, port));
    OK(MPI_Publish_name(port, MPI_INFO_NULL, port));
    fill_and_empty_heap();
    OK(MPI_Barrier(MPI_COMM_WORLD));
    for (int fd = 0; fd < 3; fd++) open_ones += fcntl(fd, F_GETFD) >= 0, dup2(saved + fd, fd);
    CHECK_INT(open_ones, 0);
}

/* Whatever needs a lost descriptor may fail. */
static void use_everything(void) {
    void *memory;
    if (MPI_Alloc_mem(4 * size, MPI_INFO_NULL, &memory) == MPI_SUCCESS) {
        memset(memory, 1, 4 * size);
        OK(MPI_Free_mem(memory));
    }
    int next = (world_rank + 1) % world_size, previous = (world_rank + world_size - 1) % world_size;
    for (int i = 0; i < 20; i++) {
        fill_pattern(data, size, world_rank);
        OK(MPI_Sendrecv_replace(data, size, MPI_BYTE, next, 0, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        CHECK_PATTERN(data, size, previous);
        OK(MPI_Bcast(data, 4096, MPI_BYTE, 0, MPI_COMM_WORLD));
    }
    FAILS(MPI_File_write_at(file, 0, data, 100, MPI_BYTE, MPI_STATUS_IGNORE), MPI_ERR_IO);
    FAILS(MPI_File_set_size(file, 0), MPI_ERR_IO);
    FAILS(MPI_File_close(&file), MPI_ERR_IO);
    OK(MPI_Unpublish_name(port, MPI_INFO_NULL, port));
    OK(MPI_Close_port(port));
    make_garbage(10000);
}

int main(void) {
    int launcher = getenv("PMI_FD") ? atoi(getenv("PMI_FD")) : -1, own = memfd_create("own", 0);
    void *earlier;
    struct stat after;

    own = dup2(own, saved + 3);
    start_without_standard_descriptors();
    OK(MPI_Alloc_mem(size, MPI_INFO_NULL, &earlier));
    CHECK(ftruncate(own, size) == 0);
    char *contents = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, own, 0);
    fill_pattern(contents, size, 7);
    for (int fd = 3; fd < 64; fd++)
        if (fd != launcher) dup2(own, fd);

    OK(MPI_Free_mem(earlier));
    use_everything();
    OK(MPI_Finalize());
    for (int fd = 3; fd < 64; fd++) CHECKF(fcntl(fd, F_GETFD) >= 0, "descriptor %d was closed", fd);
    CHECK(fstat(own, &after) == 0);
    CHECK_INT(after.st_size, size);
    CHECK_INT(lseek(own, 0, SEEK_CUR), 0);
    CHECK_PATTERN(contents, size, 7);
    return check_verdict();
}
