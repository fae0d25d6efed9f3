/* Views: what they report, where they seek, and which bytes they reach. */
#include "files.h"

static void reports(MPI_Comm comm) {
    MPI_File file = open_file(comm);
    MPI_Offset displacement = -1;
    MPI_Datatype etype, filetype, made;
    MPI_Aint lb, extent;
    char representation[MPI_MAX_DATAREP_STRING];

    OK(MPI_File_get_view(file, &displacement, &etype, &filetype, representation));
    CHECK(displacement == 0 && etype == MPI_BYTE && filetype == MPI_BYTE);
    CHECK_STRING(representation, "native");

    OK(MPI_Type_vector(2, 1, 3, MPI_INT, &made));
    OK(MPI_Type_commit(&made));
    OK(MPI_File_seek(file, 5, MPI_SEEK_SET));
    OK(MPI_File_seek_shared(file, 5, MPI_SEEK_SET));
    OK(MPI_File_set_view(file, 12, MPI_INT, made, "internal", MPI_INFO_NULL));
    OK(MPI_Type_free(&made));
    CHECK_INT(position_of(file), 0);
    CHECK_INT(shared_position_of(file), 0);
    for (int again = 0; again < 2; again++) {
        OK(MPI_File_get_view(file, &displacement, &etype, &filetype, representation));
        CHECK(displacement == 12 && etype == MPI_INT);
        CHECK_STRING(representation, "internal");
        OK(MPI_Type_get_extent(filetype, &lb, &extent));
        CHECK_INT(extent, 16);
        OK(MPI_Sendrecv(&lb, 0, filetype, 0, 0, &extent, 0, filetype, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
        OK(MPI_Type_free(&filetype));
    }
    OK(MPI_File_close(&file));
}

/* The view is ints 1, 2 and 5 of every 8, from byte 100 on. */
static void seeks(MPI_Comm comm) {
    static const int lengths[] = {2, 1}, starts[] = {1, 5}, bytes[] = {104, 108, 120, 136, 140, 152, 168};
    static const int ends[][2] = {{0, 0}, {104, 0}, {105, 1}, {112, 2}, {120, 2}, {124, 3}, {136, 3}, {144, 5}};
    MPI_File file = open_file(comm);
    MPI_Datatype type;
    OK(MPI_Type_indexed(2, lengths, starts, MPI_INT, &type));
    type = with_extent(type, 32);
    OK(MPI_File_set_view(file, 100, MPI_INT, type, "native", MPI_INFO_NULL));
    for (int i = 0; i < COUNT_OF(bytes); i++) {
        MPI_Offset byte;
        OK(MPI_File_get_byte_offset(file, i, &byte));
        CHECK_INT(byte, bytes[i]);
    }
    for (int i = 0; i < COUNT_OF(ends); i++) {
        check_context("a file of %d bytes", ends[i][0]);
        OK(MPI_File_set_size(file, ends[i][0]));
        OK(MPI_File_seek(file, 0, MPI_SEEK_END));
        CHECK_INT(position_of(file), ends[i][1]);
        OK(MPI_Barrier(comm));
    }
    OK(MPI_File_seek(file, -2, MPI_SEEK_END));
    OK(MPI_File_seek(file, 4, MPI_SEEK_CUR));
    OK(MPI_File_seek(file, -1, MPI_SEEK_CUR));
    CHECK_INT(position_of(file), 6);
    OK(MPI_Type_free(&type));
    OK(MPI_File_close(&file));
}

/* A matrix dealt out by blocks and cyclically, whose every element holds its own index. */
static void matrix(MPI_Comm comm) {
    enum { rows = 61, columns = 47 };
    static int whole[rows * columns], part[rows * columns], back[rows * columns];
    int sizes[] = {rows, columns}, grid[] = {0, 0}, rank = rank_in(comm);
    OK(MPI_Dims_create(size_of(comm), 2, grid));
    for (int i = 0; i < rows * columns; i++) whole[i] = i;
    for (int cyclic = 0; cyclic < 2; cyclic++) {
        int how = cyclic ? MPI_DISTRIBUTE_CYCLIC : MPI_DISTRIBUTE_BLOCK, count = 0;
        int height = cyclic ? 2 : (rows + grid[1] - 1) / grid[1], width = cyclic ? 3 : (columns + grid[0] - 1) / grid[0];
        int kinds[] = {how, how}, blocks[] = {height, width}, shape[] = {grid[1], grid[0]};
        MPI_File file = open_file(comm);
        MPI_Datatype type;
        for (int i = 0; i < rows * columns; i++)
            if (i / columns / height % shape[0] * shape[1] + i % columns / width % shape[1] == rank) part[count++] = i;
        OK(MPI_Type_create_darray(size_of(comm), rank, 2, sizes, kinds, blocks, shape, MPI_ORDER_C, MPI_INT, &type));
        OK(MPI_Type_commit(&type));
        OK(MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL));
        OK(MPI_File_write_all(file, part, count, MPI_INT, MPI_STATUS_IGNORE));
        settle(file, comm);
        CHECK_FILE(comm, whole, sizeof whole);
        OK(MPI_File_read_at_all(file, 0, back, count, MPI_INT, MPI_STATUS_IGNORE));
        CHECK_BYTES(back, part, count * sizeof(int));
        OK(MPI_Type_free(&type));
        OK(MPI_File_close(&file));
    }
}

/* Only the last rank has anything in its view. */
static void empty_views(MPI_Comm comm) {
    int count = rank_in(comm) == size_of(comm) - 1 ? 2 : 0, data[] = {7, 8};
    MPI_File file = open_file(comm);
    MPI_Datatype type;
    OK(MPI_Type_contiguous(count, MPI_INT, &type));
    OK(MPI_Type_commit(&type));
    OK(MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL));
    OK(MPI_File_write_all(file, data, count, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_INT(position_of(file), count);
    CHECK_FILE(comm, data, sizeof data);
    OK(MPI_Type_free(&type));
    OK(MPI_File_close(&file));
}

/* A file that is only read may be seen through blocks that overlap. */
static void overlapping_view(MPI_Comm comm) {
    static const int numbers[] = {0, 1, 2, 3, 4, 5}, starts[] = {0, 1, 1}, want[] = {0, 1, 1, 2, 2, 3, 4, 4, 5, 5};
    static const int lengths[] = {2, 0, 2};
    MPI_File file = open_file_with(comm, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL);
    MPI_Datatype pairs, type, members[] = {MPI_DATATYPE_NULL, MPI_INT};
    MPI_Aint places[] = {0, 8};
    int ones[] = {1, 1}, *in = GUARDED(int, 10);
    store_file(comm, numbers, sizeof numbers);
    OK(MPI_File_close(&file));
    OK(MPI_File_open(comm, file_name, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file));
    OK(MPI_Type_indexed(3, lengths, starts, MPI_INT, &pairs));
    members[0] = pairs;
    OK(MPI_Type_create_struct(2, ones, places, members, &type));
    OK(MPI_Type_commit(&type));
    OK(MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL));
    OK(MPI_File_read_all(file, in, 10, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_BYTES(in, want, sizeof want);
    RELEASE(in);
    OK(MPI_Type_free(&pairs));
    OK(MPI_Type_free(&type));
    OK(MPI_File_close(&file));
}

/* Such a view can have more etypes than the file has bytes. */
static void end_of_overlapping_view(MPI_Comm comm) {
    static const int thrice[] = {0, 0, 0};
    MPI_File file = open_file_with(comm, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL);
    MPI_Datatype type;
    store_file(comm, "abcde", 5);
    OK(MPI_File_close(&file));
    OK(MPI_File_open(comm, file_name, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file));
    OK(MPI_Type_create_indexed_block(3, 1, thrice, MPI_CHAR, &type));
    OK(MPI_Type_commit(&type));
    OK(MPI_File_set_view(file, 0, MPI_CHAR, type, "native", MPI_INFO_NULL));
    OK(MPI_File_seek(file, 0, MPI_SEEK_END));
    CHECK_INT(position_of(file), 15);
    OK(MPI_File_seek_shared(file, -1, MPI_SEEK_END));
    CHECK_INT(shared_position_of(file), 14);
    OK(MPI_Type_free(&type));
    OK(MPI_File_close(&file));
}

/* Offsets past 4 GiB, in a sparse file; and ranks whose few bytes lie far apart. */
static void far_offsets(MPI_Comm comm) {
    const MPI_Aint far = (MPI_Aint)5 << 30;
    int out[] = {rank_in(comm), -rank_in(comm) - 1}, in[2] = {0};
    MPI_File file = open_file(comm);
    MPI_Datatype type = with_extent(MPI_INT, far);
    OK(MPI_File_set_view(file, 4 * rank_in(comm), MPI_INT, type, "native", MPI_INFO_NULL));
    OK(MPI_File_write_at_all(file, 0, out, 2, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_Barrier(comm));
    CHECK_INT(size_of_file(file), far + 4 * size_of(comm));
    OK(MPI_File_read_at_all(file, 0, in, 2, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_BYTES(in, out, sizeof out);
    OK(MPI_Type_free(&type));
    OK(MPI_File_close(&file));
}

int main(void) {
    check_start();
    reports(MPI_COMM_WORLD);
    seeks(MPI_COMM_WORLD);
    on_each_communicator(matrix);
    empty_views(MPI_COMM_WORLD);
    overlapping_view(MPI_COMM_WORLD);
    end_of_overlapping_view(MPI_COMM_WORLD);
    far_offsets(MPI_COMM_WORLD);
    return check_finish();
}
