/* Four ranks, of which another is late for each call. Or, with an argument, calls from many places. */
#include <mpi.h>
#include <unistd.h>

#define APART __attribute__((noipa))

static int rank, value, other;

static void late(int who, int milliseconds) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == who) usleep(1000 * milliseconds);
}

APART static void sum(MPI_Comm comm) {
    MPI_Allreduce(&value, &other, 1, MPI_INT, MPI_SUM, comm); /* @sum */
    value = 0;
}

static void send_from(int who, int tag) {
    if (rank == who) MPI_Send(&value, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
}

APART static void waits(void) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Comm pair;
    int index;

    late(1, 400);
    sum(MPI_COMM_WORLD); /* @first_sum */
    late(2, 400);
    sum(MPI_COMM_WORLD); /* @second_sum */

    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &pair); /* @pair */
    late(3, 400);
    sum(pair); /* @pair_sum */

    late(3, 400);
    MPI_Reduce(&value, &other, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); /* @to_root */

    late(2, 400);
    send_from(2, 1);
    if (rank == 0) MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* @wildcard */

    late(2, 400);
    send_from(1, 2);
    send_from(2, 2);
    if (rank == 0) {
        MPI_Irecv(&value, 1, MPI_INT, 1, 2, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&other, 1, MPI_INT, 2, 2, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses); /* @all */
    }

    late(1, 400);
    send_from(1, 3);
    if (rank == 0) {
        MPI_Irecv(&value, 1, MPI_INT, 3, 99, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&other, 1, MPI_INT, MPI_ANY_SOURCE, 3, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE); /* @any */
        MPI_Cancel(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }

    late(0, 400);
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE); /* @ibarrier */
    value = 0;
}

/* The frame's size varies, so the return addresses above it move. */
APART static void below_an_array(int size, MPI_Comm comm) {
    volatile char array[size];
    array[0] = 0;
    sum(comm);
    value = array[0];
}

APART static void places(void) {
    for (int i = 0; i < 20000; i++) {
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_SELF, &copy); /* @copy */
        if (i % 4 == 0) MPI_Comm_set_name(copy, "<b>named</b>");
        below_an_array(1 + 16 * i, copy); /* @growing */
        below_an_array(1 + 16 * (i % 7), MPI_COMM_SELF); /* @cycling */
        below_an_array(1 + 16 * (i % 5), MPI_COMM_SELF); /* @cycling_too */
        MPI_Comm_free(&copy);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    argc > 1 ? places() : waits();
    return MPI_Finalize();
}
