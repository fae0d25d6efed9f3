/* What the tests of fault tolerance share. */
#include "check.h"

#include <mpi-ext.h>
#include <signal.h>
#include <unistd.h>

/* Ends the test on this rank, the hard way. */
static inline void die(void) {
    check_verdict();
    raise(SIGKILL);
}

/* Returns a duplicate of the world, once every rank has one. */
static inline MPI_Comm fresh_world(void) {
    MPI_Comm comm;
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    OK(MPI_Barrier(comm));
    return comm;
}

/* Checks that a group has just the given rank of the world, or with -1 nobody, and frees it. */
static inline void check_only(MPI_Group group, int rank) {
    MPI_Group world;
    int size, first = 0, found = -1;
    OK(MPI_Comm_group(MPI_COMM_WORLD, &world));
    OK(MPI_Group_size(group, &size));
    if (CHECK_INT(size, rank >= 0) && size) OK(MPI_Group_translate_ranks(group, 1, &first, world, &found));
    CHECK_INT(found, rank);
    OK(MPI_Group_free(&group));
    OK(MPI_Group_free(&world));
}

/* Waits until every survivor has come here. */
static inline void meet(MPI_Comm comm) {
    int flag = 1;
    MPIX_Comm_agree(comm, &flag);
    CHECK_INT(flag, 1);
}
