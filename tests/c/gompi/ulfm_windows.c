/* A rank dies holding a window's lock, and with a file open. Whatever needs it fails, all can be freed, and
 * the survivors' own windows and files go on.
 *
 * ranks: 3 4
 * launch: --with-ft ulfm
 * unchecked: ranks die on purpose
 */
#include "ulfm.h"

enum { locked, fenced, exposed, attached, insulated, windows };

static int lock_and_get(MPI_Win win, int target, int *word) {
    int code = MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win);
    if (code == MPI_SUCCESS) code = MPI_Get(word, 1, MPI_INT, target, 0, 1, MPI_INT, win);
    return code == MPI_SUCCESS ? MPI_Win_unlock(target, win) : code;
}

int main(void) {
    check_start();
    MPI_Comm comm = fresh_world(), survivors;
    MPI_Win win[windows];
    MPI_Group all;
    MPI_File file;
    MPI_Request request;
    int victim = world_size - 1, *memory, word = 1;

    OK(MPI_Comm_group(comm, &all));
    OK(MPI_Comm_split(comm, world_rank == victim, 0, &survivors));
    for (int i = 0; i < windows; i++) {
        if (i == attached) OK(MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &win[i]));
        else OK(MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, i == insulated ? survivors : comm, &memory, &win[i]));
        OK(MPI_Win_set_errhandler(win[i], MPI_ERRORS_RETURN));
    }
    *memory = 100 + world_rank;
    OK(MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    OK(MPI_Win_fence(0, win[fenced]));
    OK(MPI_Win_post(all, 0, win[exposed]));
    OK(MPI_Win_lock_all(0, win[attached]));
    if (world_rank == victim) OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win[locked]));
    meet(comm);
    if (world_rank == victim) die();

    FAILS(lock_and_get(win[locked], 0, &word), MPIX_ERR_PROC_FAILED);
    FAILS(lock_and_get(win[locked], victim, &word), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Win_fence(0, win[fenced]), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Put(&word, 1, MPI_INT, 0, 0, 1, MPI_INT, win[fenced]), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Win_wait(win[exposed]), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Rget(&word, 1, MPI_INT, victim, (MPI_Aint)&word, 1, MPI_INT, win[attached], &request), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Win_flush_all(win[attached]), MPIX_ERR_PROC_FAILED);
    OK(lock_and_get(win[insulated], 0, &word));
    CHECK_INT(word, 100);

    FAILS(MPI_File_write_at_all(file, 0, &word, 1, MPI_INT, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_File_sync(file), MPIX_ERR_PROC_FAILED);
    OK(MPI_File_write_at(file, 4 * world_rank, &world_rank, 1, MPI_INT, MPI_STATUS_IGNORE));
    FAILS(MPI_File_close(&file), MPIX_ERR_PROC_FAILED);
    CHECK(file == MPI_FILE_NULL);

    /* A failed window is freed without the others, who may be busy recovering. */
    if (world_rank == 0) meet(comm);
    for (int i = 0; i < insulated; i++) OK(MPI_Win_free(&win[i]));
    if (world_rank != 0) meet(comm);

    OK(MPI_File_open(survivors, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
    OK(MPI_File_read_at_all(file, 4, &word, 1, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_INT(word, 1);
    OK(MPI_File_close(&file));

    /* A window is revoked with its communicator. */
    meet(survivors);
    if (world_rank == 0) OK(MPIX_Comm_revoke(survivors));
    FAILS(MPI_Win_fence(0, win[insulated]), MPIX_ERR_REVOKED);
    OK(MPI_Win_free(&win[insulated]));
    OK(MPI_Group_free(&all));
    return check_finish();
}
