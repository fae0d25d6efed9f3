/* MPI_WTIME_IS_GLOBAL is 1 just when the job is on one host, however its ranks are dealt out. */
#include "check.h"

int main(void) {
    int *global, found;
    MPI_Comm host;
    check_start();
    OK(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
    OK(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL, &global, &found));
    if (CHECK(found)) CHECK_INT(*global, size_of(host) == world_size);
    OK(MPI_Comm_free(&host));
    return check_finish();
}
