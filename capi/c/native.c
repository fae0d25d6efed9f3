/* The functions that need nothing of the engine. */

#include <string.h>
#include <time.h>

#include "entry.h"
#ifdef ABI_openmpi
#include "openmpi/objects.h"
#endif

static double seconds(struct timespec time) { return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec; }

/* All ranks of a host read the same clock. */
double PMPI_Wtime(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds(now);
}
PROFILED(MPI_Wtime);

double PMPI_Wtick(void)
{
    struct timespec resolution;
    clock_getres(CLOCK_MONOTONIC, &resolution);
    return seconds(resolution);
}
PROFILED(MPI_Wtick);

MPI_Aint PMPI_Aint_add(MPI_Aint base, MPI_Aint disp) { return (MPI_Aint)((uintptr_t)base + (uintptr_t)disp); }
PROFILED(MPI_Aint_add);

MPI_Aint PMPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2) { return (MPI_Aint)((uintptr_t)addr1 - (uintptr_t)addr2); }
PROFILED(MPI_Aint_diff);

/* It exists for profiling libraries to replace. */
int PMPI_Pcontrol(int level, ...)
{
    (void)level;
    return MPI_SUCCESS;
}
PROFILED(MPI_Pcontrol);

#ifdef ABI_openmpi
/* A predefined handle is an address, and its integer is its place in a table. */
#define TO_INTEGER(type, handle) gompi_integer_of(gompi_##type##_objects, handle)
#define FROM_INTEGER(type, value) gompi_object_of(gompi_##type##_objects, value)
#else
#define TO_INTEGER(type, handle) (int)(word)handle
#define FROM_INTEGER(type, value) (word)value
#endif

/* Any other handle is an int with its sign extended. */
#define AS_INTEGER(name, type)                                                        \
    int PMPI_##name##_toint(type handle) { return TO_INTEGER(type, handle); }         \
    type PMPI_##name##_fromint(int value) { return (type)FROM_INTEGER(type, value); } \
    PROFILED(MPI_##name##_toint);                                                     \
    PROFILED(MPI_##name##_fromint)

AS_INTEGER(Comm, MPI_Comm);
AS_INTEGER(Errhandler, MPI_Errhandler);
AS_INTEGER(File, MPI_File);
AS_INTEGER(Group, MPI_Group);
AS_INTEGER(Info, MPI_Info);
AS_INTEGER(Message, MPI_Message);
AS_INTEGER(Op, MPI_Op);
AS_INTEGER(Request, MPI_Request);
AS_INTEGER(Session, MPI_Session);
AS_INTEGER(Type, MPI_Datatype);
AS_INTEGER(Win, MPI_Win);

#ifndef ABI_standard
/* A status in Fortran has the same words as one in C. */
int PMPI_Status_c2f(const MPI_Status *c_status, int *f_status)
{
    if (c_status == NULL || c_status == MPI_STATUS_IGNORE || f_status == NULL)
        return MPI_ERR_ARG;
    memcpy(f_status, c_status, sizeof *c_status);
    return MPI_SUCCESS;
}
PROFILED(MPI_Status_c2f);

int PMPI_Status_f2c(const int f_status[], MPI_Status *c_status)
{
    if (c_status == NULL || c_status == MPI_STATUS_IGNORE || f_status == NULL)
        return MPI_ERR_ARG;
    memcpy(c_status, f_status, sizeof *c_status);
    return MPI_SUCCESS;
}
PROFILED(MPI_Status_f2c);
#endif

#ifdef ABI_mpich
static int Punsupported(void) { return MPI_ERR_UNSUPPORTED_OPERATION; }
#endif

#include "native_aliases_gen.h"
