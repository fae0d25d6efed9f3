/* Revoking a communicator ends whatever its other ranks wait for, and leaves other communicators alone. It
 * needs no flag of the launcher.
 *
 * ranks: 1 2 5
 * env: GOMPI_COLL_BOARDS=0
 * unchecked: one rank leaves out each collective
 */
#include "ulfm.h"

enum { count = 1 << 18 };
static int out[count], in[count];

static int receive(MPI_Comm comm) { return MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE); }
static int probe(MPI_Comm comm) { return MPI_Probe(0, 0, comm, MPI_STATUS_IGNORE); }
static int short_ssend(MPI_Comm comm) { return MPI_Ssend(out, 1, MPI_INT, 0, 0, comm); }
static int long_send(MPI_Comm comm) { return MPI_Send(out, count, MPI_INT, 0, 0, comm); }
static int barrier(MPI_Comm comm) { return MPI_Barrier(comm); }
static int broadcast(MPI_Comm comm) { return MPI_Bcast(in, count, MPI_INT, 0, comm); }
static int short_allreduce(MPI_Comm comm) { return MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, comm); }
static int long_allreduce(MPI_Comm comm) { return MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, comm); }
static int alltoall(MPI_Comm comm) { return MPI_Alltoall(out, count / 8, MPI_INT, in, count / 8, MPI_INT, comm); }

static int iallreduce(MPI_Comm comm) {
    MPI_Request request;
    OK(MPI_Iallreduce(out, in, count, MPI_INT, MPI_SUM, comm, &request));
    return MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int split(MPI_Comm comm) {
    MPI_Comm part;
    return MPI_Comm_split(comm, 0, 0, &part);
}

static int make_window(MPI_Comm comm) {
    MPI_Win win;
    return MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, comm, &win);
}

static int open_file(MPI_Comm comm) {
    MPI_File file;
    return MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
}

static int (*const calls[])(MPI_Comm) = {receive, probe, short_ssend, long_send, barrier, broadcast, short_allreduce,
                                         long_allreduce, alltoall, iallreduce, split, make_window, open_file};

static void test_afterwards(MPI_Comm comm) {
    MPI_Comm shrunk;
    MPI_Request request;
    int flag = ~(1 << world_rank), relation;
    FAILS(MPI_Send(out, 1, MPI_INT, MPI_PROC_NULL, 0, comm), MPIX_ERR_REVOKED);
    FAILS(MPI_Recv(in, 1, MPI_INT, MPI_PROC_NULL, 0, comm, MPI_STATUS_IGNORE), MPIX_ERR_REVOKED);
    FAILS(MPI_Comm_dup(comm, &shrunk), MPIX_ERR_REVOKED);
    OK(MPIX_Comm_iagree(comm, &flag, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    CHECK_INT(flag, ~((1 << world_size) - 1));
    OK(MPIX_Comm_ishrink(comm, &shrunk, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    OK(MPI_Comm_compare(shrunk, comm, &relation));
    CHECK_INT(relation, MPI_CONGRUENT);
    OK(MPI_Barrier(shrunk));
    OK(MPI_Comm_free(&shrunk));
}

int main(void) {
    check_start();
    int *tolerant, flag;
    OK(MPI_Comm_get_attr(MPI_COMM_WORLD, MPIX_FT, &tolerant, &flag));
    CHECK(flag && *tolerant == 0);

    for (int i = 0; i < COUNT_OF(calls); i++) {
        check_context("call %d", i);
        MPI_Comm comm = fresh_world();
        for (int use = 0; use < 4; use++) OK(long_allreduce(comm)); /* so that the buffers are shared */
        OK(MPIX_Comm_is_revoked(comm, &flag));
        CHECK(!flag);
        OK(MPI_Barrier(MPI_COMM_WORLD));
        if (world_rank == 0) {
            usleep(i % 2 * 5000); /* every other call is probably under way by then */
            OK(MPIX_Comm_revoke(comm));
        }
        FAILS(calls[i](comm), MPIX_ERR_REVOKED);
        FAILS(calls[i](comm), MPIX_ERR_REVOKED);
        OK(MPIX_Comm_is_revoked(comm, &flag));
        CHECK(flag);
        test_afterwards(comm);
        OK(MPI_Comm_free(&comm));
    }
    return check_finish();
}
