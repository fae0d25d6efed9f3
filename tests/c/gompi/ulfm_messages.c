/* A rank's death fails the messages that need it, and no others. What it had sent can still be received.
 *
 * ranks: 3 4
 * launch: --with-ft ulfm
 * unchecked: ranks die on purpose
 */
#include "ulfm.h"

enum { long_count = 1 << 18 };
static int long_message[long_count], victim;

static void test_named_peer(MPI_Comm comm, MPI_Request pending[3]) {
    MPI_Request request;
    int word = 0, flag;
    for (int i = 0; i < 3; i++) FAILS(MPI_Wait(&pending[i], MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    OK(MPI_Recv(&word, 1, MPI_INT, victim, 1, comm, MPI_STATUS_IGNORE));
    CHECK_INT(word, 42);
    FAILS(MPI_Recv(long_message, long_count, MPI_INT, victim, 2, comm, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Recv(&word, 1, MPI_INT, victim, 1, comm, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Send(&word, 1, MPI_INT, victim, 1, comm), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Probe(victim, 1, comm, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    FAILS(MPI_Iprobe(victim, 1, comm, &flag, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    OK(MPI_Isend(&word, 1, MPI_INT, victim, 1, comm, &request));
    FAILS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    OK(MPI_Precv_init(&word, 1, 1, MPI_INT, victim, 1, comm, MPI_INFO_NULL, &request));
    OK(MPI_Start(&request));
    FAILS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    OK(MPI_Request_free(&request));
}

static void test_any_source(MPI_Comm comm) {
    MPI_Request request, cancelled;
    MPI_Status status;
    MPI_Group group;
    int word = -1, flag, count;
    FAILS(MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 5, comm, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
    OK(MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 5, comm, &request));
    FAILS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED_PENDING);
    FAILS(MPI_Test(&request, &flag, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED_PENDING);
    CHECK(!flag);
    FAILS(MPI_Waitany(1, &request, &count, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED_PENDING);
    FAILS(MPI_Waitall(1, &request, &status), MPI_ERR_IN_STATUS);
    CHECK_INT(status.MPI_ERROR, MPIX_ERR_PROC_FAILED_PENDING);

    OK(MPI_Irecv(&flag, 1, MPI_INT, MPI_ANY_SOURCE, 6, comm, &cancelled));
    FAILS(MPI_Wait(&cancelled, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED_PENDING);
    OK(MPI_Cancel(&cancelled));
    OK(MPI_Wait(&cancelled, MPI_STATUS_IGNORE));

    OK(MPIX_Comm_failure_get_acked(comm, &group));
    check_only(group, -1);
    OK(MPIX_Comm_ack_failed(comm, 0, &count));
    CHECK_INT(count, 0);
    OK(MPIX_Comm_ack_failed(comm, world_size, &count));
    CHECK_INT(count, 1);
    OK(MPIX_Comm_failure_get_acked(comm, &group));
    check_only(group, victim);

    OK(MPI_Test(&request, &flag, MPI_STATUS_IGNORE));
    CHECK(!flag);
    meet(comm);
    OK(MPI_Send(&world_rank, 1, MPI_INT, (world_rank + 1) % victim, 5, comm));
    OK(MPI_Wait(&request, &status));
    CHECK_INT(word, (world_rank + victim - 1) % victim);
    CHECK_INT(status.MPI_SOURCE, word);
}

int main(void) {
    check_start();
    MPI_Comm comm = fresh_world();
    MPI_Request pending[3];
    MPI_Group failed;
    int word = 42, *tolerant, flag;
    victim = world_size - 1;

    OK(MPI_Comm_get_attr(MPI_COMM_WORLD, MPIX_FT, &tolerant, &flag));
    CHECK(flag && *tolerant == 1);
    if (world_rank == victim) {
        for (int rank = 0; rank < victim; rank++) {
            OK(MPI_Isend(long_message, long_count, MPI_INT, rank, 2, comm, pending));
            OK(MPI_Send(&word, 1, MPI_INT, rank, 1, comm));
        }
        meet(comm);
        die();
    }
    OK(MPI_Irecv(&word, 1, MPI_INT, victim, 0, comm, &pending[0]));
    OK(MPI_Issend(&flag, 1, MPI_INT, victim, 0, comm, &pending[1]));
    OK(MPI_Isend(long_message, long_count, MPI_INT, victim, 0, comm, &pending[2]));
    meet(comm);

    test_named_peer(comm, pending);
    OK(MPIX_Comm_get_failed(comm, &failed));
    check_only(failed, victim);
    OK(MPIX_Comm_get_failed(MPI_COMM_SELF, &failed));
    check_only(failed, -1);
    test_any_source(comm);
    OK(MPIX_Comm_failure_ack(MPI_COMM_WORLD));
    OK(MPIX_Comm_failure_get_acked(MPI_COMM_WORLD, &failed));
    check_only(failed, victim);
    OK(MPI_Comm_free(&comm));
    return check_finish();
}
