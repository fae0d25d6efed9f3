/* What gompi refuses though the standard does not say it must: sizes that overflow, freed handles, and
 * packed buffers that are too short. A refusal changes nothing.
 * ranks: 1 */
#include "check.h"

static void overflow(void) {
    MPI_Datatype huge, type;
    MPI_Count size = 0;
    MPI_Status status = {0};
    char byte;
    OK(MPI_Type_contiguous_c(1LL << 59, MPI_DOUBLE, &huge));
    OK(MPI_Type_commit(&huge));
    FAILS(MPI_Type_contiguous(2, huge, &type), MPI_ERR_VALUE_TOO_LARGE);
    FAILS(MPI_Type_vector_c(2, 1, 1LL << 61, MPI_DOUBLE, &type), MPI_ERR_VALUE_TOO_LARGE);
    FAILS(MPI_Send(&byte, 4, huge, 0, 0, MPI_COMM_SELF), MPI_ERR_COUNT);
    FAILS(MPI_Status_set_elements_c(&status, MPI_DOUBLE, 1LL << 61), MPI_ERR_COUNT);
    FAILS(MPI_Pack_external_size_c("external32", 4, huge, &size), MPI_ERR_COUNT);
    OK(MPI_Pack_size_c(4, huge, MPI_COMM_SELF, &size));
    CHECK_INT(size, MPI_UNDEFINED);
    OK(MPI_Type_free(&huge));
}

static void handles(void) {
    MPI_Datatype type, stale, part;
    int size;
    OK(MPI_Type_vector(2, 1, 2, MPI_INT, &type));
    FAILS(MPI_Type_get_contents(type, 1, 0, 1, &size, NULL, &part), MPI_ERR_ARG);
    stale = type;
    OK(MPI_Type_free(&type));
    FAILS(MPI_Type_size(stale, &size), MPI_ERR_TYPE);
    FAILS(MPI_Type_free(&stale), MPI_ERR_TYPE);
    OK(MPI_Type_create_f90_real(33, MPI_UNDEFINED, &type));
    FAILS(MPI_Type_free(&type), MPI_ERR_TYPE);
    OK(MPI_Type_size(type, &size));
    CHECK_INT(size, 16);
}

static void packing(void) {
    int *numbers = GUARDED(int, 2), position = 1;
    MPI_Aint external = 1;
    char *packed = GUARDED(char, 8);
    FAILS(MPI_Pack((int[2]){0}, 2, MPI_INT, packed, 8, &position, MPI_COMM_SELF), MPI_ERR_TRUNCATE);
    FAILS(MPI_Unpack("12345678", 8, &position, numbers, 2, MPI_INT, MPI_COMM_SELF), MPI_ERR_TRUNCATE);
    FAILS(MPI_Pack_external("external32", (int[2]){0}, 2, MPI_INT, packed, 8, &external), MPI_ERR_TRUNCATE);
    FAILS(MPI_Unpack_external("external32", "12345678", 8, &external, numbers, 2, MPI_INT), MPI_ERR_TRUNCATE);
    FAILS(MPI_Pack(numbers, 1, MPI_INT, packed, 8, &(int){-1}, MPI_COMM_SELF), MPI_ERR_ARG);
    FAILS(MPI_Pack(numbers, 1, MPI_INT, NULL, 8, &position, MPI_COMM_SELF), MPI_ERR_ARG);
    CHECK(position == 1 && external == 1);
    CHECK_UNTOUCHED(packed, 8), CHECK_UNTOUCHED(numbers, 8);
    RELEASE(packed), RELEASE(numbers);
}

int main(void) {
    check_start();
    overflow(), handles(), packing();
    return check_finish();
}
