/* The common blocks, for a process whose program has none. */

/* The linker warns of a definition that is less aligned than the compiler's block. */
#define COMMON(type, name, length) PUBLIC type name[length] __attribute__((aligned(64)))

#include "fortran.h"

#ifndef ABI_standard
extern PUBLIC MPI_Fint *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE, *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;

__attribute__((constructor)) static void show_to_c(void)
{
    MPI_F_STATUS_IGNORE = F_STATUS_IGNORE;
    MPI_F_STATUSES_IGNORE = F_STATUSES_IGNORE;
    MPI_F08_STATUS_IGNORE = IN_F08(STATUS_IGNORE);
    MPI_F08_STATUSES_IGNORE = IN_F08(STATUSES_IGNORE);
}
#endif

#ifdef ABI_mpich
/* MPICH learns the addresses at run time. Libraries that mix C with Fortran prompt it, and read them. */
static void learn_addresses(void) {}
MANGLINGS(learn_addresses, "mpirinitf", "MPIRINITF");

PUBLIC int MPIR_F_NeedInit = 0;
PUBLIC void *MPIR_F_MPI_BOTTOM = F_BOTTOM, *MPIR_F_MPI_IN_PLACE = F_IN_PLACE;
PUBLIC void *MPIR_F_MPI_UNWEIGHTED = F_UNWEIGHTED, *MPIR_F_MPI_WEIGHTS_EMPTY = F_WEIGHTS_EMPTY;
PUBLIC void *MPI_F_ARGV_NULL = F_ARGV_NULL, *MPI_F_ARGVS_NULL = F_ARGVS_NULL;
PUBLIC int *MPI_F_ERRCODES_IGNORE = F_ERRCODES_IGNORE;
#endif
