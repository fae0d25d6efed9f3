/* Bad arguments of the datatype functions. Where the standard leaves the class open, any error will do.
 * ranks: 1 */
#include "check.h"

#define REFUSED(call) CHECK((call) != MPI_SUCCESS)

static void constructors(void) {
    MPI_Datatype type, null = MPI_DATATYPE_NULL;
    int one = 1, four = 4, minus = -1, block = MPI_DISTRIBUTE_BLOCK, two = 2;
    MPI_Aint zero = 0;
    FAILS(MPI_Type_contiguous(-1, MPI_INT, &type), MPI_ERR_COUNT);
    FAILS(MPI_Type_contiguous(1, MPI_DATATYPE_NULL, &type), MPI_ERR_TYPE);
    FAILS(MPI_Type_contiguous(1, MPI_INT, NULL), MPI_ERR_ARG);
    FAILS(MPI_Type_vector(-1, 1, 1, MPI_INT, &type), MPI_ERR_COUNT);
    FAILS(MPI_Type_create_struct(1, &one, &zero, &null, &type), MPI_ERR_TYPE);
    FAILS(MPI_Type_indexed(1, NULL, &one, MPI_INT, &type), MPI_ERR_ARG);
    REFUSED(MPI_Type_vector(1, -1, 1, MPI_INT, &type));
    REFUSED(MPI_Type_indexed(1, &minus, &one, MPI_INT, &type));
    FAILS(MPI_Type_create_subarray(1, &one, &four, &one, MPI_ORDER_C, MPI_INT, &type), MPI_ERR_ARG);
    FAILS_EXCEPT_ON(MPICH_ABI, MPI_Type_create_subarray(1, &four, &four, &one, MPI_ORDER_C, MPI_INT, &type), MPI_ERR_ARG);
    FAILS(MPI_Type_create_subarray(1, &four, &one, &one, 12345, MPI_INT, &type), MPI_ERR_ARG);
    FAILS(MPI_Type_create_darray(2, 0, 1, &four, &(int){12345}, &two, &two, MPI_ORDER_C, MPI_INT, &type), MPI_ERR_ARG);
    REFUSED(MPI_Type_create_darray(2, 0, 1, &four, &block, &one, &two, MPI_ORDER_C, MPI_INT, &type));
    REFUSED(MPI_Type_create_darray(2, 2, 1, &four, &block, &two, &two, MPI_ORDER_C, MPI_INT, &type));
    REFUSED(MPI_Type_create_f90_real(1000, 1, &type));
    REFUSED(MPI_Type_create_f90_integer(1000, &type));
    FAILS(MPI_Type_match_size(MPI_TYPECLASS_REAL, 3, &type), MPI_ERR_ARG);
}

static void handles(void) {
    MPI_Datatype type = MPI_INT;
    int number = 0, position = 0;
    char packed[64];
    FAILS(MPI_Type_free(&type), MPI_ERR_TYPE);
    type = MPI_DATATYPE_NULL;
    FAILS(MPI_Type_free(&type), MPI_ERR_TYPE);
    FAILS(MPI_Type_commit(&type), MPI_ERR_TYPE);
    FAILS(MPI_Type_size(type, &number), MPI_ERR_TYPE);
    REFUSED(MPI_Type_get_contents(MPI_INT, 1, 0, 1, &number, NULL, &type));

    OK(MPI_Type_contiguous(1, MPI_INT, &type));
    FAILS(MPI_Send(&number, 1, type, 0, 0, MPI_COMM_SELF), MPI_ERR_TYPE);
    FAILS(MPI_Pack(&number, 1, type, packed, sizeof packed, &position, MPI_COMM_SELF), MPI_ERR_TYPE);
    OK(MPI_Type_free(&type));
}

static void packing(void) {
    int numbers[4] = {0}, position = 0;
    char *packed = GUARDED(char, 8);
    if (!BUILT_FOR(MPICH_ABI)) REFUSED(MPI_Pack(numbers, 4, MPI_INT, packed, 8, &position, MPI_COMM_SELF));
    FAILS(MPI_Pack(numbers, -1, MPI_INT, packed, 8, &position, MPI_COMM_SELF), MPI_ERR_COUNT);
    FAILS(MPI_Pack(numbers, 1, MPI_INT, packed, 8, &position, MPI_COMM_NULL), MPI_ERR_COMM);
    FAILS(MPI_Pack_size(-1, MPI_INT, MPI_COMM_SELF, &position), MPI_ERR_COUNT);
    RELEASE(packed);
}

int main(void) {
    check_start();
    constructors(), handles(), packing();
    return check_finish();
}
