/* Ranks 2 and 3 of a job whose first two are written in Go. Each gives one of those its term of a sum. */
#include <mpi.h>
#include <stddef.h>

int main(void) {
    static double data[1 << 17];
    int rank, term, sum;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    data[(1 << 17) - 1] = rank - 1;
    MPI_Send(data, 1 << 17, MPI_DOUBLE, rank - 2, 0, MPI_COMM_WORLD);
    term = rank + 1;
    MPI_Allreduce(&term, &sum, 1, MPI_INT32_T, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    return sum != 10;
}
