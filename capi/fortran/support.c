/* The routines that only Fortran has. */

#include <string.h>

#include "fortran.h"

/* The compiler must assume that the call changed the variable, which is all that is asked. */
static void f_sync_reg(void *buffer) { (void)buffer; }
NAMES(f_sync_reg, mpi_f_sync_reg, MPI_F_SYNC_REG);
F08(f_sync_reg, mpi, f_sync_reg);
F08_BY_DESCRIPTOR(f_sync_reg, mpi, f_sync_reg);

/* A TYPE(MPI_Status) has the same words as the array of mpif.h. */
static void copy_status(int *from, int *to, int *ierror)
{
    if (status_in(from) == MPI_STATUS_IGNORE || status_in(to) == MPI_STATUS_IGNORE) {
        give(ierror, MPI_ERR_ARG);
        return;
    }
    memcpy(to, from, sizeof(MPI_Status));
    give(ierror, MPI_SUCCESS);
}

#define STATUS_CONVERSION(name, upper)                       \
    NAMES(copy_status, mpi_##name, upper);                   \
    F08(copy_status, mpi, name);                             \
    NAME(copy_status, "__mpi_f08_types_MOD_mpi_" #name);     \
    NAME(copy_status, "__mpi_f08_types_MOD_pmpi_" #name)

STATUS_CONVERSION(status_f2f08, MPI_STATUS_F2F08);
STATUS_CONVERSION(status_f082f, MPI_STATUS_F082F);

#ifdef ABI_mpich
/* MPICH 4.0 left the X out of these names. */
#define MISNAMED(name)                                                                               \
    static void delete_##name(int *code, int *ierror) { give(ierror, PMPI_Remove_##name(*code)); } \
    F08(delete_##name, mpi, delete_##name)

MISNAMED(error_class);
MISNAMED(error_code);
MISNAMED(error_string);
#endif

/* MPI_SIZEOF is generic. Each ABI's module has its own names for the specific routines. */
#define SIZEOF(bytes)                                           \
    static void sizeof_##bytes(void *x, int *size, int *ierror) \
    {                                                           \
        (void)x;                                                \
        *size = bytes;                                          \
        give(ierror, MPI_SUCCESS);                              \
    }

SIZEOF(1)
SIZEOF(2)
SIZEOF(4)
SIZEOF(8)
SIZEOF(16)
SIZEOF(32)

#ifdef ABI_mpich

#define SPECIFIC(type, bytes)                                  \
    NAME(sizeof_##bytes, "__mpi_sizeofs_MOD_mpi_sizeof_" type); \
    NAME(sizeof_##bytes, "__mpi_sizeofs_MOD_mpi_sizeof_" type "v")

SPECIFIC("ch", 1);
SPECIFIC("ch1", 1);
SPECIFIC("l", 4);
SPECIFIC("l4", 4);
SPECIFIC("i", 4);
SPECIFIC("i1", 1);
SPECIFIC("i2", 2);
SPECIFIC("i4", 4);
SPECIFIC("i8", 8);
SPECIFIC("r", 4);
SPECIFIC("r4", 4);
SPECIFIC("d", 8);
SPECIFIC("r8", 8);
SPECIFIC("cx", 8);
SPECIFIC("cx8", 8);
SPECIFIC("cx16", 16);

#define IN_F08_TYPES(type, bytes) NAME(sizeof_##bytes, "__mpi_f08_types_MOD_mpi_sizeof_" type)

IN_F08_TYPES("character", 1);
IN_F08_TYPES("logical", 4);
IN_F08_TYPES("xint8", 1);
IN_F08_TYPES("xint16", 2);
IN_F08_TYPES("xint32", 4);
IN_F08_TYPES("xint64", 8);
IN_F08_TYPES("xreal32", 4);
IN_F08_TYPES("xreal64", 8);
IN_F08_TYPES("xreal128", 16);
IN_F08_TYPES("xcomplex32", 8);
IN_F08_TYPES("xcomplex64", 16);
IN_F08_TYPES("xcomplex128", 32);

#else

#define RANK(type, bytes, rank)                             \
    NAME(sizeof_##bytes, "mpi_sizeof_" type "_" #rank "_"); \
    NAME(sizeof_##bytes, "pmpi_sizeof_" type "_" #rank "_")

#ifdef ABI_openmpi
#define RANKS(t, n, a, b, c, d) RANK(t, n, a); RANK(t, n, b); RANK(t, n, c); RANK(t, n, d)
#define SPECIFIC(type, bytes)               \
    RANKS(type, bytes, scalar, r1, r2, r3); \
    RANKS(type, bytes, r4, r5, r6, r7);     \
    RANKS(type, bytes, r8, r9, r10, r11);   \
    RANKS(type, bytes, r12, r13, r14, r15)
#else
#define SPECIFIC(type, bytes) RANK(type, bytes, any)
#endif

SPECIFIC("character", 1);
SPECIFIC("logical", 4);
SPECIFIC("int8", 1);
SPECIFIC("int16", 2);
SPECIFIC("int32", 4);
SPECIFIC("int64", 8);
SPECIFIC("real32", 4);
SPECIFIC("real64", 8);
SPECIFIC("real128", 16);
SPECIFIC("complex32", 8);
SPECIFIC("complex64", 16);
SPECIFIC("complex128", 32);

#endif
