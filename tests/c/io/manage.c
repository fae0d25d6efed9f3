/* Opening, closing, deleting and sizing files; what a handle reports; its error handlers. */
#include "files.h"

#include <dirent.h>

static void opening(MPI_Comm comm) {
    int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY | MPI_MODE_UNIQUE_OPEN, got, same;
    MPI_File file = open_file_with(comm, mode, MPI_INFO_NULL);
    MPI_Group of_file, of_comm;
    OK(MPI_File_get_amode(file, &got));
    CHECK_INT(got, mode);
    OK(MPI_File_get_group(file, &of_file));
    OK(MPI_Comm_group(comm, &of_comm));
    OK(MPI_Group_compare(of_file, of_comm, &same));
    CHECK_INT(same, MPI_IDENT);
    OK(MPI_Group_free(&of_file));
    OK(MPI_Group_free(&of_comm));
#if MPI_AT_LEAST(5, 0)
    CHECK(MPI_File_fromint(MPI_File_toint(file)) == file);
#endif
    store_file(comm, "kept", 4);
    OK(MPI_File_close(&file));
    CHECK(file == MPI_FILE_NULL);

    FAILS(MPI_File_open(comm, file_name, mode, MPI_INFO_NULL, &file), MPI_ERR_FILE_EXISTS);
    OK(MPI_File_open(comm, file_name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    CHECK_FILE(comm, "kept", 4);
    OK(MPI_File_close(&file));
    OK(MPI_Barrier(comm));
    if (rank_in(comm) == 0) {
        OK(MPI_File_delete(file_name, MPI_INFO_NULL));
        FAILS(MPI_File_delete(file_name, MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
    }
}

/* The file outlives its communicator. */
static void sizing(void) {
    static const char want[100] = "abc";
    MPI_Comm comm;
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    MPI_File file = open_file(comm);
    OK(MPI_Comm_free(&comm));
    store_file(MPI_COMM_WORLD, "abcdef", 6);
    OK(MPI_File_set_size(file, 3));
    CHECK_INT(size_of_file(file), 3);
    CHECK_FILE(MPI_COMM_WORLD, want, 3);
    OK(MPI_File_preallocate(file, 0));
    OK(MPI_File_preallocate(file, 2));
    CHECK_FILE(MPI_COMM_WORLD, want, 3);
    OK(MPI_File_preallocate(file, 50));
    CHECK_FILE(MPI_COMM_WORLD, want, 50);
    OK(MPI_File_set_size(file, 100));
    CHECK_FILE(MPI_COMM_WORLD, want, 100);
    CHECK_INT(position_of(file), 0);
    OK(MPI_File_close(&file));
}

static void check_hint(MPI_File file, const char *key, const char *want) {
    char value[MPI_MAX_INFO_VAL + 1];
    int found;
    MPI_Info info;
    OK(MPI_File_get_info(file, &info));
    OK(MPI_Info_get(info, key, MPI_MAX_INFO_VAL, value, &found));
    if (found) CHECK_STRING(value, want); /* a library need not use any hint */
    OK(MPI_Info_free(&info));
}

static void hints(void) {
    MPI_Info info;
    OK(MPI_Info_create(&info));
    OK(MPI_Info_set(info, "cb_buffer_size", "65536"));
    OK(MPI_Info_set(info, "no_such_hint", "1"));
    MPI_File file = open_file_with(MPI_COMM_WORLD, SCRATCH, info);
    check_hint(file, "cb_buffer_size", "65536");
    check_hint(file, "filename", file_name);
    OK(MPI_Info_set(info, "cb_buffer_size", "131072"));
    OK(MPI_File_set_info(file, info));
    check_hint(file, "cb_buffer_size", "131072");
    OK(MPI_Info_free(&info));
    OK(MPI_File_close(&file));
}

/* A path may be longer than an info's value. */
static void long_name(void) {
    char name[MPI_MAX_INFO_VAL + 16];
    int length = 0, found;
    MPI_File file;
    MPI_Info info;
    while (length <= MPI_MAX_INFO_VAL) length += sprintf(name + length, "./");
    strcpy(name + length, "long");
    if (!OK(MPI_File_open(MPI_COMM_WORLD, name, SCRATCH, MPI_INFO_NULL, &file))) return;
    OK(MPI_File_get_info(file, &info));
    OK(MPI_Info_get_valuelen(info, "filename", &length, &found));
    CHECK(!found || length <= MPI_MAX_INFO_VAL);
    OK(MPI_Info_free(&info));
    OK(MPI_File_close(&file));
}

static int handled, handled_class;
static MPI_File handled_file;

static void note_error(MPI_File *file, int *code, ...) {
    handled++;
    handled_file = *file;
    MPI_Error_class(*code, &handled_class);
}

/* A file inherits the handler of MPI_FILE_NULL, which also hears of failures to open. */
static void handlers(void) {
    MPI_Errhandler noting, got;
    MPI_File file;
    OK(MPI_File_get_errhandler(MPI_FILE_NULL, &got));
    CHECK(got == MPI_ERRORS_RETURN);
    OK(MPI_File_create_errhandler(note_error, &noting));
    OK(MPI_File_set_errhandler(MPI_FILE_NULL, noting));
    MPI_File_open(MPI_COMM_WORLD, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    CHECK(handled == 1 && handled_file == MPI_FILE_NULL && handled_class == MPI_ERR_NO_SUCH_FILE);

    file = open_file(MPI_COMM_WORLD);
    OK(MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN));
    OK(MPI_File_get_errhandler(file, &got));
    CHECK(got == noting);
    OK(MPI_Errhandler_free(&got));
    OK(MPI_Errhandler_free(&noting));
    MPI_File_seek(file, -1, MPI_SEEK_SET);
    CHECK(handled == 2 && handled_file == file && handled_class == MPI_ERR_ARG);
    OK(MPI_File_call_errhandler(file, MPI_ERR_OTHER));
    CHECK(handled == 3 && handled_class == MPI_ERR_OTHER);
    OK(MPI_File_set_errhandler(file, MPI_ERRORS_RETURN));
    FAILS(MPI_File_seek(file, -1, MPI_SEEK_SET), MPI_ERR_ARG);
    CHECK_INT(handled, 3);
    OK(MPI_File_close(&file));
}

static void check_no_file_is_left(void) {
    OK(MPI_Barrier(MPI_COMM_WORLD));
    DIR *directory = opendir(".");
    for (struct dirent *entry; (entry = readdir(directory));)
        CHECKF(!strstr(entry->d_name, "data-"), "%s is left", entry->d_name);
    closedir(directory);
}

int main(void) {
    check_start();
    on_each_communicator(opening);
    sizing();
    hints();
    long_name();
    handlers();
    check_no_file_is_left();
    return check_finish();
}
