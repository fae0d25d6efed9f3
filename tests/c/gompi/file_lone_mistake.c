/* A bad argument on one rank of a collective file call fails on all, and leaves the file usable.
 *
 * ranks: 2+
 * unchecked: the ranks disagree on purpose
 */
#include "../io/forms.h"

enum { COUNT = 3000 };

static int data[COUNT];
static int culprit; /* whether this rank makes the mistakes */

/* The right value, except on the culprit. */
#define SLIP(wrong, right) (culprit ? (wrong) : (right))

/* The ranks are still in step if their next access puts each int in its place. */
static void check_in_step(MPI_File file) {
    int *want = GUARDED(int, COUNT * world_size);
    for (int i = 0; i < COUNT * world_size; i++) want[i] = i;
    for (int i = 0; i < COUNT; i++) data[i] = i * world_size + world_rank;
    OK(MPI_File_set_size(file, 0));
    OK(MPI_File_write_at_all(file, 0, data, COUNT, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_FILE(MPI_COMM_WORLD, want, sizeof data * (size_t)world_size);
    RELEASE(want);
}

static void accesses(MPI_File file) {
    for (int f = 0; f < form_count; f++) {
        int form = form_number(f);
        if (!(form & ALL)) continue;
        MPI_Status status;
        int moved = -1;
        /* A call that refuses to begin an access gives no status. */
        OK(MPI_Status_set_elements(&status, MPI_INT, form & (NONBLOCKING | SPLIT) ? 0 : 1));
        FAILS(write_as(form, file, 0, data, SLIP(-1, COUNT), MPI_INT, &status), MPI_ERR_COUNT);
        OK(MPI_Get_count(&status, MPI_INT, &moved));
        CHECK_INT(moved, SLIP(0, COUNT));
        if (!(form & AT)) CHECK_INT(position_of(file), SLIP(0, COUNT));
        FAILS(read_as(form, file, 0, data, COUNT, SLIP(MPI_DATATYPE_NULL, MPI_INT), MPI_STATUS_IGNORE), MPI_ERR_TYPE);
        FAILS(read_as(form, file, 0, SLIP(NULL, data), COUNT, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_BUFFER);
        FAILS(write_as(form, file, 0, data, SLIP(3, 4), MPI_BYTE, MPI_STATUS_IGNORE), MPI_ERR_TYPE);
        FAILS(write_as(form, file, SLIP(INT64_MAX / 2, 0), data, COUNT, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_ARG);
        if (form & AT) FAILS(read_as(form, file, SLIP(-1, 0), data, COUNT, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_ARG);
        check_in_step(file);
    }
    check_context("other calls");
}

static void ordered_accesses(MPI_File file) {
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    FAILS(MPI_File_write_ordered(file, data, SLIP(-1, 1), MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_COUNT);
    FAILS(MPI_File_read_ordered(file, data, SLIP(3, 4), MPI_BYTE, MPI_STATUS_IGNORE), MPI_ERR_TYPE);
    int code = MPI_File_write_ordered_begin(file, data, 1, SLIP(MPI_DATATYPE_NULL, MPI_INT));
    FAILS(code, SLIP(MPI_ERR_TYPE, MPI_SUCCESS));
    if (!culprit) FAILS(MPI_File_write_ordered_end(file, data, MPI_STATUS_IGNORE), MPI_ERR_TYPE);
    CHECK_INT(shared_position_of(file), 3 * (world_size - 1));
    view_in_turn(file, MPI_COMM_WORLD, 1, "native");
}

/* Finishes a nonblocking access for whose request the culprit gave no place. */
static void finish(int code, MPI_Request *request) {
    FAILS(code, SLIP(MPI_ERR_ARG, MPI_SUCCESS));
    if (!culprit) FAILS(MPI_Wait(request, MPI_STATUS_IGNORE), MPI_ERR_ARG);
}

static void null_results(MPI_File file) {
    MPI_Request request;
    MPI_File other;
    finish(MPI_File_iwrite_all(file, data, 1, MPI_INT, SLIP(NULL, &request)), &request);
    finish(MPI_File_iwrite_at_all(file, 0, data, 1, MPI_INT, SLIP(NULL, &request)), &request);
    finish(MPI_File_iread_all(file, data, 1, MPI_INT, SLIP(NULL, &request)), &request);
    finish(MPI_File_iread_at_all(file, 0, data, 1, MPI_INT, SLIP(NULL, &request)), &request);
    FAILS(MPI_File_open(MPI_COMM_WORLD, "other", SCRATCH, MPI_INFO_NULL, SLIP(NULL, &other)), MPI_ERR_ARG);
    CHECK(access("other", F_OK) != 0);
}

static void close_without_end(void) {
    MPI_File file = open_file(MPI_COMM_WORLD);
    OK(MPI_File_write_at_all_begin(file, 0, data, COUNT, MPI_INT));
    if (!culprit) OK(MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE));
    OK(MPI_File_close(&file));
}

static void forgotten_end(MPI_File file) {
    OK(MPI_File_write_at_all_begin(file, 0, data, COUNT, MPI_INT));
    if (!culprit) OK(MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE));
    FAILS(read_as(SPLIT | AT | ALL, file, 0, NULL, 0, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_IO);
    FAILS(MPI_File_sync(file), MPI_ERR_IO);
    FAILS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_IO);
    if (culprit) OK(MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE));
}

static void atomic_accesses(MPI_File file) {
    OK(MPI_File_set_atomicity(file, 1));
    FAILS(MPI_File_write_all(file, data, SLIP(-1, 0), MPI_INT, MPI_STATUS_IGNORE), SLIP(MPI_ERR_COUNT, MPI_SUCCESS));
    FAILS(MPI_File_write_ordered(file, data, SLIP(-1, 0), MPI_INT, MPI_STATUS_IGNORE), SLIP(MPI_ERR_COUNT, MPI_SUCCESS));
    OK(MPI_File_set_atomicity(file, 0));
}

static void management(MPI_File file) {
    MPI_File other;
    MPI_Info info, freed;
    OK(MPI_Info_create(&info));
    freed = info;
    OK(MPI_Info_free(&info));
    FAILS(MPI_File_open(MPI_COMM_WORLD, SLIP(NULL, "other"), SCRATCH, MPI_INFO_NULL, &other), MPI_ERR_ARG);
    FAILS(MPI_File_open(MPI_COMM_WORLD, "other", SLIP(1 << 30, SCRATCH), MPI_INFO_NULL, &other), MPI_ERR_AMODE);
    FAILS(MPI_File_open(MPI_COMM_WORLD, "other", SCRATCH, SLIP(freed, MPI_INFO_NULL), &other), MPI_ERR_INFO);
    CHECK(access("other", F_OK) != 0);
    FAILS(MPI_File_set_view(file, SLIP(-1, 0), MPI_INT, MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_ARG);
    FAILS(MPI_File_set_view(file, 0, SLIP(MPI_DATATYPE_NULL, MPI_INT), MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_TYPE);
    FAILS(MPI_File_set_view(file, 0, MPI_INT, SLIP(MPI_DATATYPE_NULL, MPI_INT), "native", MPI_INFO_NULL), MPI_ERR_TYPE);
    FAILS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, SLIP(NULL, "native"), MPI_INFO_NULL), MPI_ERR_ARG);
    FAILS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", SLIP(freed, MPI_INFO_NULL)), MPI_ERR_INFO);
    FAILS(MPI_File_seek_shared(file, 0, SLIP(12345, MPI_SEEK_SET)), MPI_ERR_ARG);
    FAILS(MPI_File_set_size(file, SLIP(-1, 0)), MPI_ERR_ARG);
    FAILS(MPI_File_preallocate(file, SLIP(-1, 0)), MPI_ERR_ARG);
    FAILS(MPI_File_set_info(file, SLIP(freed, MPI_INFO_NULL)), SLIP(MPI_ERR_INFO, MPI_SUCCESS));
}

int main(void) {
    void (*const parts[])(MPI_File) = {accesses, ordered_accesses, null_results, forgotten_end, atomic_accesses, management};
    check_start();
    for (int turn = 0; turn < 2; turn++) {
        culprit = world_rank == turn * (world_size - 1);
        MPI_File file = open_file(MPI_COMM_WORLD);
        view_in_turn(file, MPI_COMM_WORLD, 1, "native");
        for (int i = 0; i < COUNT_OF(parts); i++) {
            parts[i](file);
            check_in_step(file);
        }
        OK(MPI_File_close(&file));
        close_without_end();
    }
    return check_finish();
}
