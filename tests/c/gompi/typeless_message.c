/* An empty message needs no datatype.
 *
 * ranks: 2
 * unchecked: the standard wants a datatype, and --check says so
 */
#include "p2p/p2p.h"

int main(void) {
    check_start();
    int other = 1 - world_rank;
    MPI_Status status;
    OK(MPI_Sendrecv(NULL, 0, MPI_DATATYPE_NULL, other, 4, NULL, 0, MPI_DATATYPE_NULL, other, 4, MPI_COMM_WORLD, &status));
    CHECK_STATUS(status, other, 4, 0);
    return check_finish();
}
