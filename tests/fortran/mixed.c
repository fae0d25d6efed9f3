/* The half of mixed.f90 that is in C. */

#include <mpi.h>

static int target;

int c_knows_(MPI_Fint *world, MPI_Fint *datatype, MPI_Fint *status_ignore, MPI_Fint *statuses_ignore)
{
    return MPI_Comm_f2c(*world) == MPI_COMM_WORLD && MPI_Type_c2f(MPI_DOUBLE_PRECISION) == *datatype &&
           status_ignore == MPI_F_STATUS_IGNORE && statuses_ignore == MPI_F_STATUSES_IGNORE;
}

void c_receive_(MPI_Fint *comm, MPI_Fint *status)
{
    int pair[2] = {0, 0};
    MPI_Comm copy;
    MPI_Status c_status;
    MPI_Comm_dup(MPI_COMM_SELF, &copy);
    MPI_Sendrecv_replace(pair, 2, MPI_INT, 0, 9, 0, 9, copy, &c_status);
    MPI_Status_c2f(&c_status, status);
    *comm = MPI_Comm_c2f(copy);
}

static void *attribute(MPI_Fint comm, int keyval)
{
    void *value;
    int found;
    MPI_Comm_get_attr(MPI_Comm_f2c(comm), keyval, &value, &found);
    return found ? value : 0;
}

int c_sees_integer_(MPI_Fint *comm, MPI_Fint *keyval, MPI_Aint *want)
{
    MPI_Aint *value = attribute(*comm, *keyval);
    return value && *value == *want;
}

int c_sees_pointer_(MPI_Fint *comm, MPI_Fint *keyval) { return attribute(*comm, *keyval) == &target; }

void c_set_pointer_(MPI_Fint *comm, MPI_Fint *keyval, MPI_Aint *address)
{
    MPI_Comm_set_attr(MPI_Comm_f2c(*comm), *keyval, &target);
    MPI_Get_address(&target, address);
}

#if MPI_VERSION >= 4
int c_knows_f08_(MPI_F08_status *status, MPI_F08_status *status_ignore)
{
    MPI_Status c_status;
    MPI_Status_f082c(status, &c_status);
    return c_status.MPI_TAG == 9 && status_ignore == MPI_F08_STATUS_IGNORE;
}
#endif
