/* Under GOMPI_GC_STRESS the library collects garbage wherever a call could let another thread in.
 *
 * ranks: 2
 * env: GOMPI_GC_STRESS=1
 */
#include "meters.h"

#include <unistd.h>

static MPI_T_pvar_handle collections;

static void keep(void *in, void *inout, int *count, MPI_Datatype *type) { (void)in, (void)inout, (void)count, (void)type; }

static int poll_in_vain(void) {
    for (int found, i = 0; i < 10; i++) OK(MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE));
    return MPI_SUCCESS;
}

#define COLLECTS(call)                      \
    do {                                    \
        take_reading(collections);          \
        OK(call);                           \
        CHECK(reading(collections) > 0);    \
    } while (0)

int main(void) {
    int in = 1, out = 2;
    MPI_Op op;

    check_start();
    start_session();
    collections = meter("garbage_collections", MPI_T_PVAR_CLASS_COUNTER);
    OK(MPI_T_pvar_start(session, collections));
    OK(MPI_Op_create(keep, 1, &op));

    /* The calls that read the meter use up their own chances. */
    reading(collections);
    take_reading(collections);
    CHECK_INT(reading(collections), 0);

    COLLECTS(MPI_Reduce_local(&in, &out, 1, MPI_INT, op));
    COLLECTS(poll_in_vain());
    if (world_rank == 0) {
        COLLECTS(MPI_Sendrecv(&out, 1, MPI_INT, 1, 0, &in, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    } else {
        OK(MPI_Recv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        usleep(50 * 1000); /* so that rank 0 has to wait */
        OK(MPI_Send(&out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD));
    }
    OK(MPI_Op_free(&op));
    OK(MPI_T_pvar_session_free(&session));
    OK(MPI_T_finalize());
    return check_finish();
}
