/* Built-in operations on derived types of one predefined type, and on characters.
 * ranks: 1 3 */
#include "check.h"

int main(void) {
    check_start();
    MPI_Datatype alternate, mixed;
    int mine[] = {1, 9, 2, 9, 3}, sum[] = {0, -1, 0, -1, 0}, n = world_size;
    OK(MPI_Type_vector(3, 1, -2, MPI_INT, &alternate));
    OK(MPI_Type_commit(&alternate));
    OK(MPI_Allreduce(mine + 4, sum + 4, 1, alternate, MPI_SUM, MPI_COMM_WORLD));
    CHECK_BYTES(sum, ((int[]){n, -1, 2 * n, -1, 3 * n}), sizeof sum);
    FAILS(MPI_Reduce_local(mine + 4, sum + 4, 1, alternate, MPI_MAXLOC), MPI_ERR_OP);

    OK(MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &mixed));
    OK(MPI_Type_commit(&mixed));
    FAILS(MPI_Reduce_local(mine, sum, 1, mixed, MPI_SUM), MPI_ERR_OP);
    FAILS(MPI_Reduce_local(sum, sum, 1, MPI_INT, MPI_SUM), MPI_ERR_BUFFER);

    char letters[] = "azc";
    OK(MPI_Reduce_local("bbb", letters, 3, MPI_SIGNED_CHAR, MPI_MAX));
    CHECK_STRING(letters, "bzc");
    OK(MPI_Type_free(&alternate)), OK(MPI_Type_free(&mixed));
    return check_finish();
}
