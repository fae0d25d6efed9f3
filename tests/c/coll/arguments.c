/* A collective refuses a bad argument with the standard's class, and the communicator still works. */
#include "forms.h"

static int out[MAX_BLOCKS], in[MAX_BLOCKS];

static void refuse(MPI_Comm comm) {
    int size = size_of(comm), one = 1, sum;
    MPI_Datatype loose, none = MPI_DATATYPE_NULL;
    struct blocks good = equal_blocks(size, 1, 1), bad = equal_blocks(size, 1, 1);
    bad.counts_c[size - 1] = bad.counts[size - 1] = -1;
    bad.types[size - 1] = none;
    OK(MPI_Type_contiguous(1, MPI_INT, &loose));
    for (form = 0; form < FORMS; form++) {
        check_context("form %d", form);
        FAILS(COLLECTIVE(Bcast, Ibcast, in, 1, MPI_INT, size, comm), MPI_ERR_ROOT);
        FAILS(COLLECTIVE(Gather, Igather, out, 1, MPI_INT, in, 1, MPI_INT, -77, comm), MPI_ERR_ROOT);
        FAILS(COLLECTIVE(Scatter, Iscatter, out, 1, MPI_INT, in, 1, MPI_INT, MPI_ROOT, comm), MPI_ERR_ROOT);
        FAILS(COLLECTIVE(Reduce, Ireduce, out, in, 1, MPI_INT, MPI_SUM, size, comm), MPI_ERR_ROOT);

        FAILS(COLLECTIVE(Bcast, Ibcast, in, -1, MPI_INT, 0, comm), MPI_ERR_COUNT);
        FAILS(COLLECTIVE(Gather, Igather, out, -1, MPI_INT, in, 1, MPI_INT, 0, comm), MPI_ERR_COUNT);
        FAILS(COLLECTIVE(Allgather, Iallgather, out, 1, MPI_INT, in, -1, MPI_INT, comm), MPI_ERR_COUNT);
        FAILS(COLLECTIVE(Scan, Iscan, out, in, -1, MPI_INT, MPI_SUM, comm), MPI_ERR_COUNT);
        FAILS(COLLECTIVE_V(Alltoallv, Ialltoallv, (out, bad.counts, good.displs, MPI_INT, in, good.counts, good.displs, MPI_INT, comm),
                           (out, bad.counts_c, good.displs_c, MPI_INT, in, good.counts_c, good.displs_c, MPI_INT, comm)),
              MPI_ERR_COUNT);
        FAILS(COLLECTIVE_V(Reduce_scatter, Ireduce_scatter, (out, in, bad.counts, MPI_INT, MPI_SUM, comm),
                           (out, in, bad.counts_c, MPI_INT, MPI_SUM, comm)),
              MPI_ERR_COUNT);

        FAILS(COLLECTIVE(Bcast, Ibcast, in, 1, none, 0, comm), MPI_ERR_TYPE);
        FAILS(COLLECTIVE(Alltoall, Ialltoall, out, 1, loose, in, 1, MPI_INT, comm), MPI_ERR_TYPE);
        FAILS(COLLECTIVE(Scatter, Iscatter, out, 1, MPI_INT, in, 1, loose, 0, comm), MPI_ERR_TYPE);
        FAILS(COLLECTIVE_V(Alltoallw, Ialltoallw, (out, good.counts, good.bytes, good.types, in, good.counts, good.bytes, bad.types, comm),
                           (out, good.counts_c, good.bytes_c, good.types, in, good.counts_c, good.bytes_c, bad.types, comm)),
              MPI_ERR_TYPE);

        FAILS(COLLECTIVE(Allreduce, Iallreduce, out, in, 1, MPI_INT, MPI_OP_NULL, comm), MPI_ERR_OP);
        FAILS(COLLECTIVE(Allreduce, Iallreduce, out, in, 1, MPI_INT, MPI_REPLACE, comm), MPI_ERR_OP);
        FAILS_EXCEPT_ON(OPEN_MPI_ABI, COLLECTIVE(Exscan, Iexscan, out, in, 1, MPI_BYTE, MPI_MAX, comm), MPI_ERR_OP);
        FAILS(COLLECTIVE(Reduce, Ireduce, out, in, 1, MPI_INT, MPI_MAXLOC, 0, comm), MPI_ERR_OP);

        FAILS_EXCEPT_ON(OPEN_MPI_ABI, COLLECTIVE(Allreduce, Iallreduce, in, in, 2, MPI_INT, MPI_SUM, comm), MPI_ERR_BUFFER);
        FAILS(COLLECTIVE(Allreduce, Iallreduce, out, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, comm), MPI_ERR_BUFFER);
        FAILS(COLLECTIVE(Allreduce, Iallreduce, NULL, in, 1, MPI_INT, MPI_SUM, comm), MPI_ERR_BUFFER);
        FAILS_EXCEPT_ON(OPEN_MPI_ABI, COLLECTIVE(Exscan, Iexscan, in, in, 2, MPI_INT, MPI_SUM, comm), MPI_ERR_BUFFER);
        FAILS_EXCEPT_ON(OPEN_MPI_ABI, COLLECTIVE(Alltoall, Ialltoall, in, 1, MPI_INT, in, 1, MPI_INT, comm), MPI_ERR_BUFFER);

        FAILS(COLLECTIVE(Bcast, Ibcast, in, 1, MPI_INT, 0, MPI_COMM_NULL), MPI_ERR_COMM);
        FAILS(COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, out, 1, MPI_INT, in, 1, MPI_INT, comm), MPI_ERR_TOPOLOGY);

        OK(COLLECTIVE(Allreduce, Iallreduce, &one, &sum, 1, MPI_INT, MPI_SUM, comm));
        CHECK_INT(sum, size);
    }
    OK(MPI_Type_free(&loose));
    release_blocks(&good);
    release_blocks(&bad);
}

static void refuse_between_groups(MPI_Comm comm) {
    for (form = 0; form < FORMS; form++) {
        check_context("form %d", form);
        FAILS(COLLECTIVE(Bcast, Ibcast, in, 1, MPI_INT, sides_of(comm).peers, comm), MPI_ERR_ROOT);
        FAILS(COLLECTIVE(Scan, Iscan, out, in, 1, MPI_INT, MPI_SUM, comm), MPI_ERR_COMM);
        FAILS(COLLECTIVE(Allreduce, Iallreduce, MPI_IN_PLACE, in, 1, MPI_INT, MPI_SUM, comm), MPI_ERR_BUFFER);
    }
}

int main(void) {
    check_start();
    check_on("the world", MPI_COMM_WORLD, refuse);
    on_each_intercommunicator(refuse_between_groups);
    return check_finish();
}
