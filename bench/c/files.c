/* The collective write and read of a matrix of doubles that the ranks hold in blocks. With whole
 * rows a rank's part of the file is one run; columns interleave the ranks. A write goes to a new
 * file and is timed from open to close, with no sync: it measures the library, not the disk. */
#include "worker.h"

#include <stdio.h>
#include <unistd.h>

enum { columns = 4096 };

static int sizes[2], starts[2], files;
static MPI_Datatype in_file;

static const char *path_of(int file) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/matrix%d", directory, file);
    return path;
}

/* An element's value is its index in the file. */
static double first_of(int row) { return (double)(starts[0] + row) * columns + starts[1]; }

static void split(int bytes, int dimension) {
    int whole[] = {bytes / (columns * (int)sizeof(double)), columns};
    for (int d = 0; d < 2; d++) {
        starts[d] = d == dimension ? whole[d] * rank / size : 0;
        sizes[d] = d == dimension ? whole[d] * (rank + 1) / size - starts[d] : whole[d];
    }
    MPI_Type_create_subarray(2, whole, sizes, starts, MPI_ORDER_C, MPI_DOUBLE, &in_file);
    MPI_Type_commit(&in_file);
    double *value = (double *)outgoing;
    for (int row = 0; row < sizes[0]; row++)
        for (int column = 0; column < sizes[1]; column++) *value++ = first_of(row) + column;
}

static MPI_File open_view(int file, int mode) {
    MPI_File handle;
    MPI_File_open(MPI_COMM_WORLD, path_of(file), mode, MPI_INFO_NULL, &handle);
    MPI_File_set_view(handle, 0, MPI_DOUBLE, in_file, "native", MPI_INFO_NULL);
    return handle;
}

static int write_matrix(int unused) {
    (void)unused;
    MPI_File file = open_view(files++, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY);
    MPI_File_write_all(file, outgoing, sizes[0] * sizes[1], MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    return 1;
}

static int read_matrix(int unused) {
    double *values = (double *)incoming;
    int step = checking ? 1 : sizes[1];
    (void)unused;
    for (int i = 0; i < sizes[0] * sizes[1]; i += step) values[i] = -1;
    MPI_File file = open_view(0, MPI_MODE_RDONLY);
    MPI_File_read_all(file, values, sizes[0] * sizes[1], MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    for (int i = 0; i < sizes[0] * sizes[1]; i += step)
        if (values[i] != ((double *)outgoing)[i]) wrong("an element differs from what was written");
    return 1;
}

/* Reads the file without MPI. */
static void inspect(int bytes) {
    FILE *file = fopen(path_of(0), "r");
    double row[columns];
    long index = 0;
    while (file && fread(row, sizeof row, 1, file) == 1)
        for (int column = 0; column < columns; column++)
            if (row[column] != (double)index++) wrong("an element is misplaced in the file");
    if (index * (long)sizeof(double) != bytes) wrong("the file has the wrong size");
    fclose(file);
}

static void remove_files(void) {
    for (; files > 0; files--)
        if (rank == 0) unlink(path_of(files - 1));
}

static void end_files(int bytes) {
    if (rank == 0 && checking) inspect(bytes);
    remove_files();
    MPI_Type_free(&in_file);
}

static void written_by_rows(int bytes) {
    split(bytes, 0);
    write_matrix(bytes);
}

static void written_by_columns(int bytes) {
    split(bytes, 1);
    write_matrix(bytes);
}

/* A virtual machine gives free pages back to its host, and a write that gets such pages takes five
 * times as long. So each library first writes a file and removes it, and is timed on the pages of that. */
static void forget_rehearsal(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    remove_files();
}

static void by_rows(int bytes) {
    written_by_rows(bytes);
    forget_rehearsal();
}

static void by_columns(int bytes) {
    written_by_columns(bytes);
    forget_rehearsal();
}

const struct bench_case file_cases[] = {
    {.name = "write-rows", .run = write_matrix, .begin = by_rows, .end = end_files},
    {.name = "write-columns", .run = write_matrix, .begin = by_columns, .end = end_files},
    {.name = "read-rows", .run = read_matrix, .begin = written_by_rows, .end = end_files},
    {.name = "read-columns", .run = read_matrix, .begin = written_by_columns, .end = end_files},
    {0},
};
