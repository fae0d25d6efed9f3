/* The collective calls of drawn cases, each in its three forms. */
#include "drawn.h"

#if OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#define INIT(Name) MPIX_##Name##_init
#else
#define INIT(Name) MPI_##Name##_init
#endif

#define WORLD MPI_COMM_WORLD

#define COLLECTIVE(Name, Iname, ...) \
    do { \
        if (drawn.form == blocking) { \
            MPI_##Name(__VA_ARGS__); \
            break; \
        } \
        if (drawn.form == nonblocking) MPI_##Iname(__VA_ARGS__, drawn.requests); \
        else if (drawn.requests[0] == MPI_REQUEST_NULL) INIT(Name)(__VA_ARGS__, MPI_INFO_NULL, drawn.requests); \
        if (drawn.form == persistent) MPI_Start(drawn.requests); \
        MPI_Wait(drawn.requests, MPI_STATUS_IGNORE); \
    } while (0)

static struct side *const out = &drawn.send, *const in = &drawn.receive;

/* The root moves on if it may, so that no rank can run ahead and hide the latency. */
static int this_root(void) { return drawn.form == persistent ? 0 : (int)(serial % size); }

static struct side *source(void) { return drawn.in_place ? in : out; }
static void *source_argument(void) { return drawn.in_place ? MPI_IN_PLACE : out->at; }

/* The vector forms send less between some ranks, where the layouts let them. */
static int share(int pair) {
    return pair % 2 && out->layout == contiguous && in->layout == contiguous ? drawn.elements * 2 / 3 : drawn.elements;
}

enum { most_ranks = 256 };
static struct spread {
    int counts[most_ranks], displacements[most_ranks];
} out_spread, in_spread;

#define SPREAD(spread) (spread).counts, (spread).displacements

static int share_count(const struct side *s, int pair) { return s->layout == contiguous ? share(pair) : s->count; }

static void spread_out(struct spread *spread, const struct side *s, int me) {
    for (int r = 0; r < size; r++) {
        spread->counts[r] = share_count(s, r + me);
        spread->displacements[r] = r * s->count;
    }
}

static void barrier(void) { COLLECTIVE(Barrier, Ibarrier, WORLD); }

static void bcast(void) {
    int root = this_root();
    struct side *s = rank == root ? out : in;
    if (rank == root) write_block(s, 0, drawn.elements, root);
    COLLECTIVE(Bcast, Ibcast, DATA(*s), root, WORLD);
    if (rank != root) check_block(s, 0, drawn.elements, 1, root);
}

static void gather(void) {
    int root = this_root();
    write_block(out, 0, drawn.elements, rank);
    COLLECTIVE(Gather, Igather, DATA(*out), DATA(*in), root, WORLD);
    for (int r = 0; r < size && rank == root; r++) check_block(in, r, drawn.elements, 1, r);
}

static void gatherv(void) {
    int root = this_root();
    spread_out(&in_spread, in, 0);
    write_block(out, 0, share(rank), rank);
    COLLECTIVE(Gatherv, Igatherv, out->at, share_count(out, rank), out->type, in->at, SPREAD(in_spread), in->type, root, WORLD);
    for (int r = 0; r < size && rank == root; r++) check_block(in, r, share(r), 1, r);
}

static void scatter(void) {
    int root = this_root();
    for (int r = 0; r < size && rank == root; r++) write_block(out, r, drawn.elements, r);
    COLLECTIVE(Scatter, Iscatter, DATA(*out), DATA(*in), root, WORLD);
    check_block(in, 0, drawn.elements, 1, rank);
}

static void scatterv(void) {
    int root = this_root();
    spread_out(&out_spread, out, 0);
    for (int r = 0; r < size && rank == root; r++) write_block(out, r, share(r), r);
    COLLECTIVE(Scatterv, Iscatterv, out->at, SPREAD(out_spread), out->type, in->at, share_count(in, rank), in->type, root, WORLD);
    check_block(in, 0, share(rank), 1, rank);
}

static void allgather(void) {
    write_block(source(), drawn.in_place ? rank : 0, drawn.elements, rank);
    COLLECTIVE(Allgather, Iallgather, source_argument(), out->count, out->type, DATA(*in), WORLD);
    for (int r = 0; r < size; r++) check_block(in, r, drawn.elements, 1, r);
}

static void allgatherv(void) {
    spread_out(&in_spread, in, 0);
    write_block(source(), drawn.in_place ? rank : 0, share(rank), rank);
    COLLECTIVE(Allgatherv, Iallgatherv, source_argument(), share_count(out, rank), out->type, in->at, SPREAD(in_spread), in->type, WORLD);
    for (int r = 0; r < size; r++) check_block(in, r, share(r), 1, r);
}

static void alltoall(void) {
    for (int r = 0; r < size; r++) write_block(source(), r, drawn.elements, rank * size + r);
    COLLECTIVE(Alltoall, Ialltoall, source_argument(), out->count, out->type, DATA(*in), WORLD);
    for (int r = 0; r < size; r++) check_block(in, r, drawn.elements, 1, r * size + rank);
}

static void alltoallv(void) {
    spread_out(&out_spread, out, rank);
    spread_out(&in_spread, in, rank);
    for (int r = 0; r < size; r++) write_block(source(), r, share(r + rank), rank * size + r);
    COLLECTIVE(Alltoallv, Ialltoallv, source_argument(), SPREAD(out_spread), out->type, in->at, SPREAD(in_spread), in->type, WORLD);
    for (int r = 0; r < size; r++) check_block(in, r, share(r + rank), 1, r * size + rank);
}

static void neighbor_allgather(void) {
    write_block(out, 0, drawn.elements, rank);
    COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, DATA(*out), DATA(*in), drawn.ring);
    check_block(in, 0, drawn.elements, 1, previous);
    check_block(in, 1, drawn.elements, 1, next);
}

/* Both blocks are alike, since libraries disagree on their order when the two neighbours are one rank. */
static void neighbor_alltoall(void) {
    for (int k = 0; k < 2; k++) write_block(out, k, drawn.elements, rank);
    COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, DATA(*out), DATA(*in), drawn.ring);
    check_block(in, 0, drawn.elements, 1, previous);
    check_block(in, 1, drawn.elements, 1, next);
}

/* Checks the reduction of the blocks of the first so many ranks. */
static void check_reduced(int ranks) {
    if (drawn.operation == op_max) check_block(in, 0, drawn.elements, 1, ranks - 1);
    else check_block(in, 0, drawn.elements, ranks, ranks * (ranks - 1) / 2);
}

static void reduce(void) {
    int root = this_root();
    write_block(rank == root ? source() : out, 0, drawn.elements, rank);
    COLLECTIVE(Reduce, Ireduce, rank == root ? source_argument() : out->at, DATA(*in), drawn.op, root, WORLD);
    if (rank == root) check_reduced(size);
}

static void allreduce(void) {
    write_block(source(), 0, drawn.elements, rank);
    COLLECTIVE(Allreduce, Iallreduce, source_argument(), DATA(*in), drawn.op, WORLD);
    check_reduced(size);
}

static void reduce_scatter_block(void) {
    for (int r = 0; r < size; r++) write_block(source(), r, drawn.elements, rank);
    COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, source_argument(), DATA(*in), drawn.op, WORLD);
    check_reduced(size);
}

static void reduce_scatter(void) {
    for (int r = 0; r < size; r++) {
        in_spread.counts[r] = drawn.elements;
        write_block(source(), r, drawn.elements, rank);
    }
    COLLECTIVE(Reduce_scatter, Ireduce_scatter, source_argument(), in->at, in_spread.counts, in->type, drawn.op, WORLD);
    check_reduced(size);
}

static void scan(void) {
    write_block(source(), 0, drawn.elements, rank);
    COLLECTIVE(Scan, Iscan, source_argument(), DATA(*in), drawn.op, WORLD);
    check_reduced(rank + 1);
}

static void exscan(void) {
    write_block(source(), 0, drawn.elements, rank);
    COLLECTIVE(Exscan, Iexscan, source_argument(), DATA(*in), drawn.op, WORLD);
    if (rank > 0) check_reduced(rank);
}

const struct call collective_calls[] = {
    {"barrier", barrier, one_block},
    {"bcast", bcast, one_block},
    {"gather", gather, block_per_rank},
    {"gatherv", gatherv, block_per_rank},
    {"scatter", scatter, block_per_rank},
    {"scatterv", scatterv, block_per_rank},
    {"allgather", allgather, block_per_rank},
    {"allgatherv", allgatherv, block_per_rank},
    {"alltoall", alltoall, block_per_rank},
    {"alltoallv", alltoallv, block_per_rank},
    {"neighbor-allgather", neighbor_allgather, two_blocks},
    {"neighbor-alltoall", neighbor_alltoall, two_blocks},
    {"reduce", reduce, one_block},
    {"allreduce", allreduce, one_block},
    {"reduce-scatter-block", reduce_scatter_block, block_per_rank},
    {"reduce-scatter", reduce_scatter, block_per_rank},
    {"scan", scan, one_block},
    {"exscan", exscan, one_block},
    {0},
};
