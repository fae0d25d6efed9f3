/* What gompi promises of files beyond the standard: few system calls, its hints, and its errors.
 *
 * unchecked: it writes the wrong datatype on purpose
 */
#include "../io/files.h"

#include <signal.h>
#include <sys/resource.h>

enum { count = 100000 };
static int data[count];

/* Returns how many calls that read or write this process has made. */
static long system_calls(void) {
    long reads = 0, writes = 0;
    FILE *counts = fopen("/proc/self/io", "r");
    if (!CHECK(counts)) _Exit(1);
    CHECK_INT(fscanf(counts, "rchar: %*d wchar: %*d syscr: %ld syscw: %ld", &reads, &writes), 2);
    fclose(counts);
    return reads + writes;
}

static void few_system_calls(void) {
    MPI_File file = open_file(MPI_COMM_WORLD);
    view_in_turn(file, MPI_COMM_WORLD, 1, "native");
    long before = system_calls();
    OK(MPI_File_write_at_all(file, 0, data, count, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_File_read_at_all(file, 0, data, count, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_File_read_at(file, 0, data, count, MPI_INT, MPI_STATUS_IGNORE));
    CHECK(system_calls() - before < 20);
    OK(MPI_File_close(&file));
}

static void check_hint(MPI_File file, const char *key, const char *want) {
    char value[64] = "";
    int length = sizeof value, found;
    MPI_Info info;
    OK(MPI_File_get_info(file, &info));
    OK(MPI_Info_get_string(info, key, &length, value, &found));
    CHECK_STRING(value, want);
    OK(MPI_Info_free(&info));
}

static void hints(void) {
    MPI_Info info;
    MPI_File file;
    struct stat facts;
    OK(MPI_Info_create(&info));
    OK(MPI_Info_set(info, "file_perm", "0600"));
    OK(MPI_Info_set(info, "cb_nodes", "1"));
    OK(MPI_Info_set(info, "cb_buffer_size", "lots"));
    OK(MPI_Info_set(info, "striping_factor", "4"));
    OK(MPI_File_open(MPI_COMM_WORLD, "ufs:hinted", SCRATCH, info, &file));
    CHECK(stat("hinted", &facts) == 0 && (facts.st_mode & 0777) == 0600);
    check_hint(file, "cb_nodes", "1");
    check_hint(file, "cb_buffer_size", "1048576");
    check_hint(file, "striping_factor", "");
    OK(MPI_Info_set(info, "collective_buffering", "false"));
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", info));
    check_hint(file, "collective_buffering", "false");
    OK(MPI_Info_free(&info));

    /* The file that is deleted is the one that was opened. */
    char home[4096];
    CHECK(getcwd(home, sizeof home) && chdir("/") == 0);
    OK(MPI_File_close(&file));
    CHECK(chdir(home) == 0 && access("hinted", F_OK) != 0);
}

static void mistakes(void) {
    int last = world_rank == world_size - 1, backwards[] = {1, 0};
    MPI_File file = open_file(MPI_COMM_WORLD), other;
    MPI_Datatype type;
    if (world_size > 1) {
        int mode = last ? MPI_MODE_RDONLY : MPI_MODE_RDWR;
        FAILS(MPI_File_open(MPI_COMM_WORLD, file_name, mode, MPI_INFO_NULL, &other), MPI_ERR_NOT_SAME);
        FAILS(MPI_File_set_size(file, last), MPI_ERR_NOT_SAME);
        FAILS(MPI_File_set_atomicity(file, last), MPI_ERR_NOT_SAME);
        FAILS(MPI_File_seek_shared(file, last, MPI_SEEK_SET), MPI_ERR_NOT_SAME);
    }
    FAILS(MPI_File_open(MPI_COMM_WORLD, last ? "missing" : file_name, MPI_MODE_RDONLY, MPI_INFO_NULL, &other),
          MPI_ERR_NO_SUCH_FILE);
    FAILS(MPI_File_open(MPI_COMM_WORLD, NULL, MPI_MODE_RDONLY, MPI_INFO_NULL, &other), MPI_ERR_ARG);
    FAILS(MPI_File_open(MPI_COMM_WORLD, file_name, MPI_MODE_RDONLY | MPI_MODE_RDWR, MPI_INFO_NULL, &other), MPI_ERR_AMODE);

    OK(MPI_Type_create_indexed_block(2, 1, backwards, MPI_INT, &type));
    OK(MPI_Type_commit(&type));
    FAILS(MPI_File_set_view(file, 0, MPI_INT, last ? type : MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_IO);
    FAILS(MPI_File_set_view(file, 0, MPI_INT, MPI_SHORT, "native", MPI_INFO_NULL), MPI_ERR_TYPE);
    FAILS(MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_ARG);
    OK(MPI_Type_free(&type));
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    FAILS(MPI_File_write(file, data, 3, MPI_BYTE, MPI_STATUS_IGNORE), MPI_ERR_TYPE);
    FAILS(MPI_File_write_at(file, INT64_MAX / 2, data, 1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_ARG);

    FAILS(MPI_File_write_all_end(file, data, MPI_STATUS_IGNORE), MPI_ERR_IO);
    OK(MPI_File_write_all_begin(file, data, 0, MPI_INT));
    FAILS(MPI_File_write_all_begin(file, data, 0, MPI_INT), MPI_ERR_IO);
    FAILS(MPI_File_sync(file), MPI_ERR_IO);
    OK(MPI_File_write_all_end(file, data, MPI_STATUS_IGNORE));
    CHECK_INT(size_of_file(file), 0);
    OK(MPI_File_close(&file));
}

/* A write that only one rank cannot make fails on all, whether or not it is aggregated. */
static void failure_reaches_all(void) {
    struct rlimit before, limit;
    MPI_File file = open_file(MPI_COMM_WORLD);
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before);
    limit = before, limit.rlim_cur = world_rank == 0 ? 100 : before.rlim_cur;
    for (int block = 1; block <= count; block += count - 1) {
        view_in_turn(file, MPI_COMM_WORLD, block, "native");
        OK(MPI_File_read_at_all(file, 0, data, count, MPI_INT, MPI_STATUS_IGNORE));
        CHECK_INT(setrlimit(RLIMIT_FSIZE, &limit), 0);
        int code = MPI_File_write_all(file, data, count, MPI_INT, MPI_STATUS_IGNORE);
        CHECK_INT(setrlimit(RLIMIT_FSIZE, &before), 0);
        FAILS(code, MPI_ERR_IO);
    }
    OK(MPI_File_close(&file));
}

/* A pipe has no offsets, but can be written and read in sequence. */
static void pipes(void) {
    int ends[2], out[] = {1, 2, 3}, in[4] = {0};
    char name[64];
    MPI_File reader, writer;
    MPI_Status status;
    CHECK_INT(pipe(ends), 0);
    snprintf(name, sizeof name, "/proc/self/fd/%d", ends[0]);
    OK(MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY | MPI_MODE_SEQUENTIAL, MPI_INFO_NULL, &reader));
    OK(MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL, MPI_INFO_NULL, &writer));
    close(ends[0]), close(ends[1]);
    OK(MPI_File_write_shared(writer, out, 3, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_File_close(&writer));
    OK(MPI_File_read_shared(reader, in, 4, MPI_INT, &status));
    CHECK_INT(count_in(&status, MPI_INT), 3);
    CHECK_BYTES(in, out, sizeof out);
    OK(MPI_File_close(&reader));
}

static void forgive(MPI_File *file, int *code, ...) {
    (void)file;
    *code = MPI_SUCCESS;
}

/* A call returns the code as its handler leaves it. */
static void forgiving_handler(void) {
    MPI_Errhandler handler;
    OK(MPI_File_create_errhandler(forgive, &handler));
    OK(MPI_File_set_errhandler(MPI_FILE_NULL, handler));
    OK(MPI_File_delete("missing", MPI_INFO_NULL));
    OK(MPI_Errhandler_free(&handler));
}

int main(void) {
    check_start();
    few_system_calls();
    hints();
    mistakes();
    failure_reaches_all();
    pipes();
    forgiving_handler();
    return check_finish();
}
