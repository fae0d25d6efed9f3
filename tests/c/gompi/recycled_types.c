/* A reduction on a new datatype owes nothing to one on a freed type, whose memory it may have.
 * ranks: 2 */
#include "check.h"

int main(void) {
    check_start();
    for (int round = 0; round < 12; round++) {
        int real = round % 2, ints[2] = {-1, 2}, int_sums[2];
        float floats[2] = {-1, 2}, float_sums[2];
        MPI_Datatype type;
        OK(MPI_Type_contiguous(2, real ? MPI_FLOAT : MPI_INT, &type));
        OK(MPI_Type_commit(&type));
        OK(MPI_Allreduce(real ? (void *)floats : ints, real ? (void *)float_sums : int_sums, 1, type, MPI_SUM, MPI_COMM_WORLD));
        CHECK(real ? float_sums[0] == -2 && float_sums[1] == 4 : int_sums[0] == -2 && int_sums[1] == 4);
        OK(MPI_Type_free(&type));
    }
    return check_finish();
}
