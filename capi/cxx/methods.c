/* The methods that are more than a C function with its object first and its result returned. */

#include "cxx.h"

void do_nothing(void) {}

Comm *clone_as(const void *const *methods, const Comm *original)
{
    Comm *clone = operator_new(sizeof *clone);
    *clone = (Comm){methods, MPI_COMM_NULL};
    if (original->handle != MPI_COMM_NULL)
        MPI_Comm_dup(original->handle, &clone->handle);
    return clone;
}

/* Its position comes later than in C. */
void Datatype_Unpack(Datatype *self, const void *inbuf, int insize, void *outbuf, int outcount, int *position, Comm *comm)
{
    CHECK(WORLD, MPI_Unpack(inbuf, insize, position, outbuf, outcount, self->handle, comm->handle));
}

/* Arrays of objects and of bools. A negative length reaches the C function, which refuses it. */

#define CONVERT(type, name, length, element) \
    type name[(length) > 0 ? (length) : 1];  \
    name[0] = (type)0;                       \
    for (int i = 0; i < (length); i++)       \
    name[i] = element

void Comm_Alltoallw(Comm *self, const void *sendbuf, const int *sendcounts, const int *sdispls, const Datatype *sendtypes,
                    void *recvbuf, const int *recvcounts, const int *rdispls, const Datatype *recvtypes)
{
    int inter = 0, peers = 0;
    MPI_Comm_test_inter(self->handle, &inter);
    (inter ? MPI_Comm_remote_size : MPI_Comm_size)(self->handle, &peers);
    CONVERT(MPI_Datatype, sent, sendbuf == MPI_IN_PLACE ? 0 : peers, sendtypes[i].handle);
    CONVERT(MPI_Datatype, received, peers, recvtypes[i].handle);
    CHECK(OWNER(Comm), MPI_Alltoallw(sendbuf, sendcounts, sdispls, sent, recvbuf, recvcounts, rdispls, received, self->handle));
}

void Datatype_Get_contents(Datatype *self, int max_integers, int max_addresses, int max_datatypes, int *integers,
                           MPI_Aint *addresses, Datatype *datatypes)
{
    CONVERT(MPI_Datatype, handles, max_datatypes, datatypes[i].handle);
    CHECK(WORLD, MPI_Type_get_contents(self->handle, max_integers, max_addresses, max_datatypes, integers, addresses, handles));
    for (int i = 0; i < max_datatypes; i++)
        datatypes[i].handle = handles[i];
}

void *Intracomm_Create_cart(RESULT Comm *self, int ndims, const int *dims, const bool *periods, bool reorder)
{
    Comm *result = MAKE(Comm, Cartcomm, MPI_COMM_NULL);
    CONVERT(int, flags, ndims, periods[i]);
    CHECK(OWNER(Comm), MPI_Cart_create(self->handle, ndims, dims, flags, reorder, &result->handle));
    return result;
}

void Cartcomm_Get_topo(Comm *self, int maxdims, int *dims, bool *periods, int *coords)
{
    CONVERT(int, flags, maxdims, 0);
    CHECK(OWNER(Comm), MPI_Cart_get(self->handle, maxdims, dims, flags, coords));
    for (int i = 0; i < maxdims; i++)
        periods[i] = flags[i];
}

int Cartcomm_Map(Comm *self, int ndims, const int *dims, const bool *periods)
{
    int rank = MPI_UNDEFINED;
    CONVERT(int, flags, ndims, periods[i]);
    CHECK(OWNER(Comm), MPI_Cart_map(self->handle, ndims, dims, flags, &rank));
    return rank;
}

void *Cartcomm_Sub(RESULT Comm *self, const bool *remain_dims)
{
    Comm *result = MAKE(Comm, Cartcomm, MPI_COMM_NULL);
    int ndims = 0;
    MPI_Cartdim_get(self->handle, &ndims);
    CONVERT(int, flags, ndims, remain_dims[i]);
    CHECK(OWNER(Comm), MPI_Cart_sub(self->handle, flags, &result->handle));
    return result;
}

/* Spawning, which is virtual only in Open MPI. */

void *Intracomm_Spawn(RESULT Comm *self, const char *command, char **argv, int maxprocs, Info *info, int root)
{
    Comm *result = MAKE(Comm, Intercomm, MPI_COMM_NULL);
    MPI_Comm_spawn(command, argv, maxprocs, info->handle, root, self->handle, &result->handle, MPI_ERRCODES_IGNORE);
    return result;
}

static void *spawn_multiple(Comm *result, Comm *self, int count, char **commands, char ***argvs, const int *maxprocs,
                            const Info *infos, int root, int *errcodes)
{
    int rank = MPI_UNDEFINED;
    MPI_Comm_rank(self->handle, &rank);
    CONVERT(MPI_Info, handles, rank == root ? count : 0, infos[i].handle);
    MPI_Comm_spawn_multiple(count, commands, argvs, maxprocs, handles, root, self->handle, &result->handle, errcodes);
    return result;
}

void *Intracomm_Spawn_multiple(RESULT Comm *self, int count, char **commands, char ***argvs, const int *maxprocs,
                               const Info *infos, int root)
{
    return spawn_multiple(MAKE(Comm, Intercomm, MPI_COMM_NULL), self, count, commands, argvs, maxprocs, infos, root,
                          MPI_ERRCODES_IGNORE);
}

void *Intracomm_Spawn_multiple_with_codes(RESULT Comm *self, int count, char **commands, char ***argvs,
                                          const int *maxprocs, const Info *infos, int root, int *errcodes)
{
    return spawn_multiple(MAKE(Comm, Intercomm, MPI_COMM_NULL), self, count, commands, argvs, maxprocs, infos, root, errcodes);
}

#ifdef ABI_mpich

static void init(void) { CHECK(WORLD, MPI_Init(NULL, NULL)); }

static int init_thread(int required)
{
    int provided = MPI_THREAD_SINGLE;
    CHECK(WORLD, MPI_Init_thread(NULL, NULL, required, &provided));
    return provided;
}

static int detach_buffer(void **buffer)
{
    int size = 0;
    CHECK(WORLD, MPI_Buffer_detach(buffer, &size));
    return size;
}

static void *get_parent(RESULT __attribute__((unused)) int nothing)
{
    Comm *result = MAKE(Comm, Intercomm, MPI_COMM_NULL);
    CHECK(WORLD, MPI_Comm_get_parent(&result->handle));
    return result;
}

EXPORT(init, "_ZN3MPI4InitEv");
EXPORT(init_thread, "_ZN3MPI11Init_threadEi");
EXPORT(detach_buffer, "_ZN3MPI13Detach_bufferERPv");
EXPORT(get_parent, "_ZN3MPI4Comm10Get_parentEv");
EXPORT(Datatype_Unpack, "_ZNK3MPI8Datatype6UnpackEPKviPviRiRKNS_4CommE");
EXPORT(Intracomm_Create_cart, "_ZNK3MPI9Intracomm11Create_cartEiPKiPKbb");
EXPORT(do_nothing, "_ZN3MPI26MPIR_CXX_InitDatatypeNamesEv");

/* MPI 3.0 removed these, and no datatype has them. */
VARIABLE("N3MPI24COMBINER_HVECTOR_INTEGERE", int) = 5;
VARIABLE("N3MPI25COMBINER_HINDEXED_INTEGERE", int) = 8;
VARIABLE("N3MPI23COMBINER_STRUCT_INTEGERE", int) = 11;

#else

static void construct_comm(Comm *self) { *self = (Comm){METHODS(Comm), MPI_COMM_NULL}; }
static void copy_comm(Comm *self, const Comm *other) { *self = (Comm){METHODS(Comm), other->handle}; }

EXPORT(construct_comm, "_ZN3MPI4CommC1Ev");
EXPORT(construct_comm, "_ZN3MPI4CommC2Ev");
EXPORT(copy_comm, "_ZN3MPI4CommC1ERKNS_9Comm_NullE");
EXPORT(copy_comm, "_ZN3MPI4CommC2ERKNS_9Comm_NullE");
VARIABLE("N3MPI9mpi_errnoE", int) = MPI_SUCCESS;

#endif
