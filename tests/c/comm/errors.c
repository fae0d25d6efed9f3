/* Bad arguments of the communicator functions raise their classes, and change nothing. */
#include "check.h"

static void on_intercommunicator(MPI_Comm inter) {
    MPI_Comm made;
    FAILS(MPI_Comm_create_group(inter, MPI_GROUP_EMPTY, 0, &made), MPI_ERR_COMM);
    FAILS(MPI_Intercomm_create(inter, 0, MPI_COMM_WORLD, 0, 0, &made), MPI_ERR_COMM);
}

int main(void) {
    check_start();
    MPI_Comm made, world = MPI_COMM_WORLD, self = MPI_COMM_SELF, null = MPI_COMM_NULL;
    MPI_Group group;
    int n;

    FAILS(MPI_Comm_size(null, &n), MPI_ERR_COMM);
    FAILS(MPI_Comm_dup(null, &made), MPI_ERR_COMM);
    FAILS(MPI_Comm_compare(world, null, &n), MPI_ERR_COMM);
    FAILS(MPI_Comm_free(&null), MPI_ERR_COMM);
    FAILS(MPI_Comm_free(&world), MPI_ERR_COMM);
    FAILS(MPI_Comm_free(&self), MPI_ERR_COMM);
    CHECK(world == MPI_COMM_WORLD && self == MPI_COMM_SELF);
    FAILS_EXCEPT_ON(VENDORS_ABIS, MPI_Comm_remote_size(world, &n), MPI_ERR_COMM);
    FAILS(MPI_Comm_remote_group(world, &group), MPI_ERR_COMM);
    FAILS(MPI_Intercomm_merge(world, 0, &made), MPI_ERR_COMM);
    FAILS(MPI_Comm_create(world, MPI_GROUP_NULL, &made), MPI_ERR_GROUP);
    FAILS(MPI_Intercomm_create(self, 1, world, 0, 0, &made), MPI_ERR_RANK);
    FAILS(MPI_Intercomm_create(self, 0, world, world_size, 0, &made), MPI_ERR_RANK);

    OK(MPI_Comm_group(world, &group));
    FAILS(MPI_Comm_create_group(world, group, -5, &made), MPI_ERR_TAG);
    if (world_size > 1) FAILS(MPI_Comm_create(self, group, &made), MPI_ERR_GROUP);
    OK(MPI_Group_free(&group));
    on_each_intercommunicator(on_intercommunicator);

    /* A new communicator inherits its parent's error handler. */
    OK(MPI_Comm_split(world, 0, 0, &made));
    FAILS_EXCEPT_ON(VENDORS_ABIS, MPI_Comm_remote_size(made, &n), MPI_ERR_COMM);
    OK(MPI_Comm_free(&made));
    return check_finish();
}
