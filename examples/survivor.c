/* A solver that loses a rank and still finds the right answer.
 *
 *     mpiexec --with-ft ulfm -n 4 ./survivor
 *
 * It solves -u'' = 2 with u(0) = u(1) = 0 by Jacobi's method, with a block of points on each rank. After
 * every stage of iterations, each rank keeps a checkpoint of its own block and of its left neighbor's.
 * Rank 1 kills itself in the middle of a stage. The others shrink the communicator, share the points out
 * again from the checkpoint, and repeat that stage. Any ranks may fail at any time after the start, unless
 * two neighbors do so between two checkpoints.
 *
 * ranks: 4 7
 * launch: --with-ft ulfm
 * unchecked: a rank dies on purpose
 */
#include <math.h>
#include <mpi.h>
#include <mpi-ext.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { points = 48, stage_length = 500, stages = 24, fatal_iteration = 2750 };

/* Returns from the enclosing function if an MPI call fails. */
#define TRY(call) do { if ((call) != MPI_SUCCESS) return 0; } while (0)

/* A rank has the points from first(rank) up to first(rank + 1). Points 0 and points + 1 are the boundary. */
static int first(int rank, int size) { return 1 + rank * points / size; }

/* The arrays are indexed by point, and a rank fills only its own parts of them. */
static double u[points + 2];

static struct checkpoint {
    MPI_Group ranks; /* among which the points were shared out */
    int stage;       /* how many were complete */
    double u[points + 2];
} saved;

static int iterate(MPI_Comm comm) {
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int low = first(rank, size), high = first(rank + 1, size);
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL, right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    TRY(MPI_Sendrecv(&u[low], 1, MPI_DOUBLE, left, 0, &u[high], 1, MPI_DOUBLE, right, 0, comm, MPI_STATUS_IGNORE));
    TRY(MPI_Sendrecv(&u[high - 1], 1, MPI_DOUBLE, right, 0, &u[low - 1], 1, MPI_DOUBLE, left, 0, comm, MPI_STATUS_IGNORE));
    double h = 1.0 / (points + 1), before = u[low - 1];
    for (int i = low; i < high; i++) {
        double next = (before + u[i + 1]) / 2 + h * h;
        before = u[i];
        u[i] = next;
    }
    return 1;
}

/* Fills in this rank's block and its left neighbor's. The first rank's left neighbor is the last. */
static int make_checkpoint(MPI_Comm comm, struct checkpoint *c) {
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int left = (rank + size - 1) % size, low = first(rank, size), theirs = first(left, size);
    memcpy(c->u, u, sizeof u);
    TRY(MPI_Sendrecv(&u[low], first(rank + 1, size) - low, MPI_DOUBLE, (rank + 1) % size, 1, &c->u[theirs],
                     first(left + 1, size) - theirs, MPI_DOUBLE, left, 1, comm, MPI_STATUS_IGNORE));
    return 1;
}

/* Each saved block is broadcast by its owner or, if that has failed, by the neighbor that has the copy.
 * A solver with more data would send each rank only its new share. */
static int restore(MPI_Comm comm) {
    int blocks;
    MPI_Group survivors;
    MPI_Group_size(saved.ranks, &blocks);
    memcpy(u, saved.u, sizeof u);
    for (int block = 0; block < blocks; block++) {
        int holders[2] = {block, (block + 1) % blocks}, now[2], low = first(block, blocks);
        MPI_Comm_group(comm, &survivors);
        MPI_Group_translate_ranks(saved.ranks, 2, holders, survivors, now);
        MPI_Group_free(&survivors);
        if (now[0] == MPI_UNDEFINED && now[1] == MPI_UNDEFINED) {
            fprintf(stderr, "both copies of block %d are lost\n", block);
            MPI_Abort(comm, 1);
        }
        TRY(MPI_Bcast(&u[low], first(block + 1, blocks) - low, MPI_DOUBLE, now[now[0] == MPI_UNDEFINED], comm));
    }
    return 1;
}

/* Runs the next stage, and finds the largest error after it. */
static int run_stage(MPI_Comm comm, struct checkpoint *next, double *error) {
    int rank, size, original_rank;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Comm_rank(MPI_COMM_WORLD, &original_rank);
    for (int i = 0; i < stage_length; i++) {
        if (original_rank == 1 && saved.stage * stage_length + i == fatal_iteration) raise(SIGKILL);
        if (!iterate(comm)) return 0;
    }
    *error = 0;
    for (int i = first(rank, size); i < first(rank + 1, size); i++) {
        double x = (double)i / (points + 1), off = fabs(u[i] - x * (1 - x));
        if (off > *error) *error = off;
    }
    TRY(MPI_Allreduce(MPI_IN_PLACE, error, 1, MPI_DOUBLE, MPI_MAX, comm));
    return make_checkpoint(comm, next);
}

int main(int argc, char **argv) {
    MPI_Comm comm, shrunk;
    int rank, size, intact = 1;
    double error = 1;

    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_group(comm, &saved.ranks);

    while (saved.stage < stages) {
        struct checkpoint next = {.stage = saved.stage + 1};
        intact = (intact || restore(comm)) && run_stage(comm, &next, &error);
        /* Some ranks may be waiting for this one, and not for the one that has failed. */
        if (!intact) MPIX_Comm_revoke(comm);
        /* All survivors keep the new checkpoint, or none does. */
        if (MPIX_Comm_agree(comm, &intact) == MPI_SUCCESS && intact) {
            MPI_Group_free(&saved.ranks);
            MPI_Comm_group(comm, &next.ranks);
            saved = next;
            continue;
        }
        MPIX_Comm_shrink(comm, &shrunk);
        MPI_Comm_free(&comm);
        comm = shrunk;
        intact = 0;
        MPI_Comm_rank(comm, &rank);
        MPI_Comm_size(comm, &size);
        if (rank == 0) printf("%d ranks go back to iteration %d\n", size, saved.stage * stage_length);
    }

    MPI_Comm_rank(comm, &rank);
    if (rank == 0) printf("after %d iterations the error is %.3e\n", stages * stage_length, error);
    MPI_Group_free(&saved.ranks);
    MPI_Comm_free(&comm);
    MPI_Finalize();
    return error > 1e-10;
}
