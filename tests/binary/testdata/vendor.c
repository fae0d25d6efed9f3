/* What only the vendors' ABIs have: handles in Fortran, removed functions and extensions. */
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#include "check.h"

#include <dlfcn.h>

#ifndef MPI_LB /* Open MPI 4 hides the markers, which older programs still import */
extern struct ompi_predefined_datatype_t ompi_mpi_lb, ompi_mpi_ub;
#define MPI_LB ((MPI_Datatype)&ompi_mpi_lb)
#define MPI_UB ((MPI_Datatype)&ompi_mpi_ub)
#endif

int MPIX_Query_cuda_support(void);

/* Debian's libraries lack some of these names, so they are found when the program runs. */
#define LATER(name) ((int (*)())dlsym(RTLD_DEFAULT, #name))

static void test_fortran_handles(void) {
    MPI_Comm comm;
    MPI_Status status = {.MPI_TAG = 7}, back;
    MPI_Fint fortran[sizeof status / sizeof(MPI_Fint)];

    OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    CHECK(MPI_Comm_f2c(MPI_Comm_c2f(comm)) == comm);
    CHECK(MPI_Type_f2c(MPI_Type_c2f(MPI_DOUBLE)) == MPI_DOUBLE);
    CHECK(MPI_File_f2c(MPI_File_c2f(MPI_FILE_NULL)) == MPI_FILE_NULL);
#ifdef OPEN_MPI
    CHECK(MPI_Comm_f2c(0) == MPI_COMM_WORLD);
    CHECK_INT(MPI_Type_c2f(MPI_INTEGER), 7);
#endif
    OK(MPI_Comm_free(&comm));
    OK(MPI_Status_c2f(&status, fortran));
    OK(MPI_Status_f2c(fortran, &back));
    CHECK_INT(back.MPI_TAG, 7);
    status.MPI_TAG = 8;
    OK(LATER(MPI_Status_c2f08)(&status, &back));
    CHECK_INT(back.MPI_TAG, 8);
}

static void test_removed_functions(void) {
    int lengths[] = {1, 1, 1};
    MPI_Aint places[] = {-8, 0, 24}, lb, ub, extent;
    MPI_Datatype types[] = {MPI_LB, MPI_INT, MPI_UB}, marked;

    OK(MPI_Type_struct(3, lengths, places, types, &marked));
    OK(MPI_Type_lb(marked, &lb));
    OK(MPI_Type_ub(marked, &ub));
    OK(MPI_Type_extent(marked, &extent));
    CHECK(lb == -8 && ub == 24 && extent == 32);
    OK(MPI_Type_free(&marked));
    OK(MPI_Address(lengths, &lb));
    CHECK(lb == (MPI_Aint)lengths);
}

/* Such programs predate the rule that sends errors of no object to MPI_COMM_SELF. */
static void test_world_takes_every_error(void) {
    int size;
    OK(MPI_Errhandler_set(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    FAILS(MPI_Type_size(MPI_DATATYPE_NULL, &size), MPI_ERR_TYPE);
}

static void test_half_precision(void) {
#ifdef OPEN_MPI
#define MPIX_C_FLOAT16 dlsym(RTLD_DEFAULT, "ompi_mpi_short_float")
#endif
    uint16_t one = 0x3c00, sum = 0x4000; /* 1 and 2 */
    OK(MPI_Reduce_local(&one, &sum, 1, MPIX_C_FLOAT16, MPI_SUM));
    CHECK_INT(sum, 0x4200);
}

/* No rank has failed, or the job would have ended. */
#ifdef OPEN_MPI
enum { revoked_class = 77 }; /* Open MPI 4 does not declare it */
#else
enum { revoked_class = MPIX_ERR_REVOKED };
#endif

static void test_fault_tolerance(void) {
    MPI_Comm shrunk, across;
    MPI_Group failed;
    int rank, relation, flag;

    OK(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    flag = rank == 0 ? 0x0f : 0x3c;
    OK(LATER(MPIX_Comm_agree)(MPI_COMM_WORLD, &flag));
    CHECK_INT(flag, 0x0c);
    OK(MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &across));
    flag = rank;
    OK(LATER(MPIX_Comm_agree)(across, &flag));
    CHECK_INT(flag, 1 - rank);
    OK(MPI_Comm_free(&across));

    OK(LATER(MPIX_Comm_shrink)(MPI_COMM_WORLD, &shrunk));
    OK(MPI_Comm_compare(shrunk, MPI_COMM_WORLD, &relation));
    CHECK_INT(relation, MPI_CONGRUENT);
    OK(LATER(MPIX_Comm_revoke)(shrunk));
    FAILS(MPI_Barrier(shrunk), revoked_class);
    OK(MPI_Comm_free(&shrunk));
    OK(LATER(MPIX_Comm_get_failed)(MPI_COMM_WORLD, &failed));
    CHECK(failed == MPI_GROUP_EMPTY);

    MPI_Request request;
#ifdef OPEN_MPI
    OK(LATER(MPIX_Comm_is_revoked)(MPI_COMM_WORLD, &flag));
    CHECK_INT(flag, 0);
    flag = 2 + rank;
    OK(LATER(MPIX_Comm_iagree)(MPI_COMM_WORLD, &flag, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    CHECK_INT(flag, 2);
#else
    OK(MPI_Irecv(&flag, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request));
    CHECK(!LATER(MPIX_Request_is_complete)(request));
    OK(MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_SELF));
    CHECK(LATER(MPIX_Request_is_complete)(request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
#endif
}

int main(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;

    OK(MPI_Init(NULL, NULL));
    OK(MPI_Get_library_version(version, &length));
    CHECKF(strncmp(version, "gompi", 5) == 0, "the library is %s", version);
    test_world_takes_every_error();
    test_fortran_handles();
    test_removed_functions();
    CHECK_INT(MPIX_Query_cuda_support(), 0);
    test_half_precision();
    test_fault_tolerance();
    return check_finish();
}
