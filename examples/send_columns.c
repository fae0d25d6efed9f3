/* Each rank computes one column of a multiplication table, and sends it to rank 0.
 *
 * A column is contiguous in its sender and strided in the table. The two datatypes differ, which is
 * allowed because both describe the same number of integers.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { rows = 4, column_tag = 1 };

static void receive_and_print(int columns) {
    int *table = malloc(sizeof *table * rows * columns);
    if (!table) MPI_Abort(MPI_COMM_WORLD, 1);

    MPI_Datatype column;
    MPI_Type_vector(rows, 1, columns, MPI_INT, &column);
    MPI_Type_commit(&column);
    for (int source = 0; source < columns; source++)
        MPI_Recv(table + source, 1, column, source, column_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&column);

    for (int i = 0; i < rows * columns; i++) printf("%3d%s", table[i], (i + 1) % columns ? "" : "\n");
    free(table);
}

int main(void) {
    int rank, size, products[rows];
    MPI_Request request;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int row = 0; row < rows; row++) products[row] = (row + 1) * (rank + 1);

    /* The send must not block, because rank 0 sends to itself before it receives. */
    MPI_Isend(products, rows, MPI_INT, 0, column_tag, MPI_COMM_WORLD, &request);
    if (rank == 0) receive_and_print(size);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Finalize();
    return 0;
}
