/* The shared file pointer: independent and ordered access, seeking, appending and sequential files. */
#include "forms.h"

enum { records = 24 };

static int write_shared(int form, MPI_File file, int *data, int count, MPI_Status *status) {
    MPI_Request request;
    if (!(form & NONBLOCKING)) return EITHER(MPI_File_write_shared, file, data, count, MPI_INT, status);
    OK(EITHER(MPI_File_iwrite_shared, file, data, count, MPI_INT, &request));
    return MPI_Wait(&request, status);
}

static int read_shared(int form, MPI_File file, int *data, int count, MPI_Status *status) {
    MPI_Request request;
    if (!(form & NONBLOCKING)) return EITHER(MPI_File_read_shared, file, data, count, MPI_INT, status);
    OK(EITHER(MPI_File_iread_shared, file, data, count, MPI_INT, &request));
    return MPI_Wait(&request, status);
}

/* Every record is written once and whole, and read once, by whichever rank comes first. */
static void independent(MPI_Comm comm) {
    static const int ways[] = {0, LARGE, NONBLOCKING, NONBLOCKING | LARGE};
    int total = records * size_of(comm), *seen = (int *)calloc(total, sizeof(int));
    MPI_File file = open_file(comm);
    MPI_Status status;
    OK(MPI_File_set_view(file, 8, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    for (int i = 0; i < records; i++) {
        int id = rank_in(comm) * records + i, record[] = {id, ~id};
        OK(write_shared(ways[i % 4], file, record, 2, &status));
        CHECK_INT(count_in(&status, MPI_INT), 2);
    }
    settle(file, comm);
    CHECK_INT(shared_position_of(file), 2 * total);
    CHECK_INT(position_of(file), 0);
    CHECK_INT(size_of_file(file), 8 + 8 * total);
    OK(MPI_Barrier(comm));
    OK(MPI_File_seek_shared(file, 0, MPI_SEEK_SET));
    for (int i = 0; i < records; i++) {
        int record[2] = {0};
        OK(read_shared(ways[i % 4], file, record, 2, &status));
        CHECK_INT(count_in(&status, MPI_INT), 2);
        if (CHECK(record[1] == ~record[0] && record[0] >= 0 && record[0] < total)) seen[record[0]]++;
    }
    OK(MPI_Allreduce(MPI_IN_PLACE, seen, total, MPI_INT, MPI_SUM, comm));
    for (int i = 0; i < total; i++) CHECK_INT(seen[i], 1);

    OK(MPI_Barrier(comm));
    OK(MPI_File_seek_shared(file, -3, MPI_SEEK_END));
    CHECK_INT(shared_position_of(file), 2 * total - 3);
    OK(MPI_Barrier(comm));
    OK(MPI_File_seek_shared(file, -2, MPI_SEEK_CUR));
    CHECK_INT(shared_position_of(file), 2 * total - 5);
    free(seen);
    OK(MPI_File_close(&file));
}

/* Rank r moves r % 3 ints, so some move none. */
static void ordered(MPI_Comm comm) {
    static const int ways[] = {0, LARGE, SPLIT, SPLIT | LARGE};
    int rank = rank_in(comm), count = (rank + 1) % 3, total = 0, *want = GUARDED(int, 8 * size_of(comm));
    MPI_File file = open_file(comm);
    MPI_Status status;
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    for (int w = 0; w < COUNT_OF(ways); w++) {
        int form = ways[w], out[] = {100 * w + rank, 100 * w + rank};
        if (form & SPLIT) {
            OK(EITHER(MPI_File_write_ordered_begin, file, out, count, MPI_INT));
            OK(MPI_File_write_ordered_end(file, out, &status));
        } else {
            OK(EITHER(MPI_File_write_ordered, file, out, count, MPI_INT, &status));
        }
        CHECK_INT(count_in(&status, MPI_INT), count);
        for (int r = 0; r < size_of(comm); r++)
            for (int i = 0; i < (r + 1) % 3; i++) want[total++] = 100 * w + r;
        CHECK_INT(shared_position_of(file), total);
        CHECK_FILE(comm, want, total * sizeof(int));
    }
    OK(MPI_Barrier(comm));
    OK(MPI_File_seek_shared(file, 0, MPI_SEEK_SET));
    for (int w = 0; w < COUNT_OF(ways); w++) {
        int form = ways[w], *in = GUARDED(int, count);
        if (form & SPLIT) {
            OK(EITHER(MPI_File_read_ordered_begin, file, in, count, MPI_INT));
            OK(MPI_File_read_ordered_end(file, in, &status));
        } else {
            OK(EITHER(MPI_File_read_ordered, file, in, count, MPI_INT, &status));
        }
        CHECK_INT(count_in(&status, MPI_INT), count);
        for (int i = 0; i < count; i++) CHECK_INT(in[i], 100 * w + rank);
        RELEASE(in);
    }
    OK(MPI_File_read_ordered(file, want, 1, MPI_INT, &status));
    CHECK_INT(count_in(&status, MPI_INT), 0);
    RELEASE(want);
    OK(MPI_File_close(&file));
}

/* A sequential file takes a new view from where the shared pointer stands. */
static void appending_in_sequence(MPI_Comm comm) {
    int rank = rank_in(comm), size = size_of(comm), *want = GUARDED(int, 1 + 2 * size);
    MPI_File file = open_file_with(comm, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL);
    MPI_Offset displacement;
    MPI_Datatype etype, filetype;
    char representation[MPI_MAX_DATAREP_STRING];
    want[0] = 77;
    for (int i = 0; i < 2 * size; i++) want[1 + i] = i % size;
    store_file(comm, want, sizeof(int));
    OK(MPI_File_close(&file));

    OK(MPI_File_open(comm, file_name, MPI_MODE_RDWR | MPI_MODE_APPEND, MPI_INFO_NULL, &file));
    CHECK_INT(position_of(file), sizeof(int));
    CHECK_INT(shared_position_of(file), sizeof(int));
    OK(MPI_File_close(&file));

    int mode = MPI_MODE_WRONLY | MPI_MODE_APPEND | MPI_MODE_SEQUENTIAL | MPI_MODE_DELETE_ON_CLOSE;
    OK(MPI_File_open(comm, file_name, mode, MPI_INFO_NULL, &file));
    OK(MPI_File_write_ordered(file, &rank, sizeof rank, MPI_BYTE, MPI_STATUS_IGNORE));
    OK(MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    OK(MPI_File_get_view(file, &displacement, &etype, &filetype, representation));
    CHECK_INT(displacement, (1 + size) * sizeof(int));
    OK(MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_FILE(comm, want, (1 + 2 * size) * sizeof(int));
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_File_seek(file, 0, MPI_SEEK_SET), MPI_ERR_UNSUPPORTED_OPERATION);
    FAILS_EXCEPT_ON(OPEN_MPI_ABI, MPI_File_write_at(file, 0, &rank, 1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_UNSUPPORTED_OPERATION);
    RELEASE(want);
    OK(MPI_File_close(&file));
}

/* The last rank uses the pointer while the others stay outside MPI until they see its data. */
static void while_others_compute(MPI_Comm comm) {
    MPI_File file = open_file(comm);
    struct stat facts = {0};
    if (rank_in(comm) == size_of(comm) - 1)
        for (int i = 0; i < 3; i++) OK(MPI_File_write_shared(file, &i, 1, MPI_INT, MPI_STATUS_IGNORE));
    while (CHECK_INT(stat(file_name, &facts), 0) && facts.st_size < 3 * (off_t)sizeof(int)) sleep_ms(1);
    CHECK_INT(shared_position_of(file), 3 * sizeof(int));
    OK(MPI_File_close(&file));
}

int main(void) {
    check_start();
    on_each_communicator(independent);
    on_each_communicator(ordered);
    appending_in_sequence(MPI_COMM_WORLD);
    while_others_compute(MPI_COMM_WORLD);
    return check_finish();
}
