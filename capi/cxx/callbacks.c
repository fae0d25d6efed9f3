/* The program's callbacks take objects where C's take handles, so each is called through an adapter. */

#include <stdio.h>
#include <stdlib.h>

#include "cxx.h"

#define OBJECT_OF(class, handle) (&(class){METHODS(class), handle})

static Comm comm_of(MPI_Comm handle)
{
    int inter = 0, topology = MPI_UNDEFINED;
    if (handle == MPI_COMM_NULL)
        return (Comm){METHODS(Nullcomm), handle};
    PMPI_Comm_test_inter(handle, &inter);
    PMPI_Topo_test(handle, &topology);
    return (Comm){inter                   ? METHODS(Intercomm)
                  : topology == MPI_CART  ? METHODS(Cartcomm)
                  : topology == MPI_GRAPH ? METHODS(Graphcomm)
                                          : METHODS(Intracomm),
                  handle};
}

#define Comm_OF(handle) (Comm[]){comm_of(handle)}
#define Datatype_OF(handle) OBJECT_OF(Datatype, handle)
#define File_OF(handle) OBJECT_OF(File, handle)
#define Win_OF(handle) OBJECT_OF(Win, handle)

#define NEW(type, ...) ({ type *state = operator_new(sizeof *state); *state = (type){__VA_ARGS__}; state; })

/* Operations and error handlers. C gives these no extra state, so each distinct function of the
 * program's is given a trampoline of its own, for good. */

typedef void function(void);
typedef void adapter(function *target, void *a, void *b, void *c, void *d);

enum { TRAMPOLINES = 256 };

static struct {
    function *target;
    adapter *adapt;
} bound[TRAMPOLINES];

/* The numbers from 0000 to 0377, in octal. */
#define EACH_OF_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_OF_64(X, n)                                                        \
    EACH_OF_8(X, n##0) EACH_OF_8(X, n##1) EACH_OF_8(X, n##2) EACH_OF_8(X, n##3) \
    EACH_OF_8(X, n##4) EACH_OF_8(X, n##5) EACH_OF_8(X, n##6) EACH_OF_8(X, n##7)
#define EACH_NUMBER(X) EACH_OF_64(X, 00) EACH_OF_64(X, 01) EACH_OF_64(X, 02) EACH_OF_64(X, 03)

#define DEFINE(n) static void trampoline_##n(void *a, void *b, void *c, void *d) { bound[n].adapt(bound[n].target, a, b, c, d); }
#define LIST(n) (function *)trampoline_##n,

EACH_NUMBER(DEFINE)

static function *trampoline_for(function *target, adapter *adapt)
{
    static function *const trampolines[] = {EACH_NUMBER(LIST)};
    for (int i = 0; i < TRAMPOLINES; i++) {
        function *owner = NULL;
        if (__atomic_compare_exchange_n(&bound[i].target, &owner, target, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) || owner == target) {
            bound[i].adapt = adapt;
            return trampolines[i];
        }
    }
    fprintf(stderr, "gompi: a C++ program may have %d different functions for operations and error handlers\n", TRAMPOLINES);
    PMPI_Abort(MPI_COMM_WORLD, MPI_ERR_OTHER);
    abort();
}

static void reduce(function *target, void *in, void *inout, void *count, void *datatype)
{
    ((void (*)(void *, void *, int, Datatype *))target)(in, inout, *(int *)count, Datatype_OF(*(MPI_Datatype *)datatype));
}

void Op_Init(Op *self, function *target, bool commute)
{
    CHECK(WORLD, MPI_Op_create((MPI_User_function *)trampoline_for(target, reduce), commute, &self->handle));
}

#define ERRHANDLER(class, symbol)                                                                                   \
    static void handle_on_##class(function *target, void *handle, void *code, void *c, void *d)                     \
    {                                                                                                               \
        (void)c, (void)d;                                                                                           \
        ((void (*)(class *, int *, ...))target)(class##_OF(*(MPI_##class *)handle), code);                          \
    }                                                                                                               \
    static void *class##_Create_errhandler(RESULT function *target)                                                 \
    {                                                                                                               \
        Errhandler *result = MAKE(Errhandler, Errhandler, MPI_ERRHANDLER_NULL);                                     \
        function *trampoline = trampoline_for(target, handle_on_##class);                                           \
        CHECK(WORLD, MPI_##class##_create_errhandler((MPI_##class##_errhandler_function *)trampoline, &result->handle)); \
        return result;                                                                                              \
    }                                                                                                               \
    EXPORT(class##_Create_errhandler, "_ZN3MPI" symbol "17Create_errhandlerEPFvRS0_PizE")

ERRHANDLER(Comm, "4Comm");
ERRHANDLER(File, "4File");
ERRHANDLER(Win, "3Win");

/* Attributes. Open MPI lets either callback be C's. A key's state is kept for good. */

#define KEYVAL(class, name)                                                                                          \
    struct class##_key {                                                                                             \
        MPI_##name##_copy_attr_function *c_copy;                                                                     \
        MPI_##name##_delete_attr_function *c_delete;                                                                 \
        int (*copy)(class *, int, void *, void *, void *, bool *);                                                   \
        int (*delete)(class *, int, void *, void *);                                                                 \
        void *extra;                                                                                                 \
    };                                                                                                               \
    static int copy_on_##class(MPI_##class handle, int keyval, void *state, void *in, void *out, int *flag)          \
    {                                                                                                                \
        struct class##_key *key = state;                                                                             \
        if (key->c_copy != NULL)                                                                                     \
            return key->c_copy(handle, keyval, key->extra, in, out, flag);                                           \
        bool copied = false;                                                                                         \
        int code = key->copy ? key->copy(class##_OF(handle), keyval, key->extra, in, out, &copied) : MPI_SUCCESS;    \
        *flag = copied;                                                                                              \
        return code;                                                                                                 \
    }                                                                                                                \
    static int delete_on_##class(MPI_##class handle, int keyval, void *value, void *state)                           \
    {                                                                                                                \
        struct class##_key *key = state;                                                                             \
        if (key->c_delete != NULL)                                                                                   \
            return key->c_delete(handle, keyval, value, key->extra);                                                 \
        return key->delete ? key->delete(class##_OF(handle), keyval, value, key->extra) : MPI_SUCCESS;               \
    }                                                                                                                \
    static int class##_create_mixed(void *c_copy, void *c_delete, void *copy, void *delete, void *extra, int *keyval) \
    {                                                                                                                \
        void *key = NEW(struct class##_key, c_copy, c_delete, copy, delete, extra);                                  \
        return MPI_##name##_create_keyval(copy_on_##class, delete_on_##class, keyval, key);                          \
    }                                                                                                                \
    METHOD int class##_Create_keyval(void *copy, void *delete, void *extra)                                          \
    {                                                                                                                \
        int keyval = MPI_KEYVAL_INVALID;                                                                             \
        CHECK(WORLD, class##_create_mixed(NULL, NULL, copy, delete, extra, &keyval));                                \
        return keyval;                                                                                               \
    }

KEYVAL(Comm, Comm)
KEYVAL(Datatype, Type)
KEYVAL(Win, Win)

/* Generalized requests. Open MPI's header makes this state itself. */

struct generalized {
    void *extra;
    int (*query)(void *extra, Status *status);
    int (*free)(void *extra);
    int (*cancel)(void *extra, bool complete);
};

static int query_request(void *state, MPI_Status *status)
{
    struct generalized *request = state;
    Status object = {METHODS(Status), *status};
    int code = request->query(request->extra, &object);
    *status = object.handle;
    return code;
}

static int free_request(void *state)
{
    struct generalized *request = state;
    int code = request->free(request->extra);
    operator_delete(request);
    return code;
}

static int cancel_request(void *state, int complete)
{
    struct generalized *request = state;
    return request->cancel(request->extra, complete);
}

/* Data representations. Open MPI's C++ callbacks return nothing, and either conversion may be C's. */

#ifdef ABI_mpich
#define CODE_OF(call) (call)
#else
#define CODE_OF(call) ((call), MPI_SUCCESS)
#endif

struct conversion {
    void *function;
    bool in_c;
};

struct representation {
    struct conversion read, write;
    int (*extent)(Datatype *datatype, MPI_Aint *extent, void *extra);
    void *extra;
};

#define CONVERSION(direction)                                                                                            \
    static int direction##_items(void *user, MPI_Datatype datatype, int count, void *file, MPI_Offset at, void *state)   \
    {                                                                                                                    \
        struct representation *r = state;                                                                                \
        MPI_Datarep_conversion_function *in_c = r->direction.function;                                                   \
        int (*in_cxx)(void *, Datatype *, int, void *, MPI_Offset, void *) = r->direction.function;                      \
        return r->direction.in_c ? in_c(user, datatype, count, file, at, r->extra)                                       \
                                 : CODE_OF(in_cxx(user, Datatype_OF(datatype), count, file, at, r->extra));              \
    }

CONVERSION(read)
CONVERSION(write)

static int extent_in_file(MPI_Datatype datatype, MPI_Aint *extent, void *state)
{
    struct representation *r = state;
    return CODE_OF(r->extent(Datatype_OF(datatype), extent, r->extra));
}

#define REGISTER_DATAREP(function, read_in_c, write_in_c)                                                     \
    static void function(const char *name, void *read, void *write, void *extent, void *extra)                \
    {                                                                                                         \
        void *r = NEW(struct representation, {read, read_in_c}, {write, write_in_c}, extent, extra);          \
        CHECK(WORLD, MPI_Register_datarep(name, read ? read_items : NULL, write ? write_items : NULL, extent_in_file, r)); \
    }

REGISTER_DATAREP(register_datarep, false, false)

#ifdef ABI_mpich

/* It is no static method, but ignores its object. */
static void *start_request(RESULT __attribute__((unused)) Request *self, void *query, void *free, void *cancel, void *extra)
{
    Request *result = MAKE(Request, Grequest, MPI_REQUEST_NULL);
    void *request = NEW(struct generalized, extra, query, free, cancel);
    CHECK(WORLD, MPI_Grequest_start(query_request, free_request, cancel_request, request, &result->handle));
    return result;
}

EXPORT(Op_Init, "_ZN3MPI2Op4InitEPFvPKvPviRKNS_8DatatypeEEb");
EXPORT(Comm_Create_keyval, "_ZN3MPI4Comm13Create_keyvalEPFiRKS0_iPvS3_S3_RbEPFiRS0_iS3_S3_ES3_");
EXPORT(Datatype_Create_keyval, "_ZN3MPI8Datatype13Create_keyvalEPFiRKS0_iPvS3_S3_RbEPFiRS0_iS3_S3_ES3_");
EXPORT(Win_Create_keyval, "_ZN3MPI3Win13Create_keyvalEPFiRKS0_iPvS3_S3_RbEPFiRS0_iS3_S3_ES3_");
EXPORT(start_request, "_ZN3MPI8Grequest5StartEPFiPvRNS_6StatusEEPFiS1_EPFiS1_bES1_");
/* MPI_Offset is a long or a long long, as MPICH was configured. */
EXPORT(register_datarep, "_ZN3MPI16Register_datarepEPKcPFiPvRNS_8DatatypeEiS2_lS2_ES6_PFiRKS3_RlS2_ES2_");
EXPORT(register_datarep, "_ZN3MPI16Register_datarepEPKcPFiPvRNS_8DatatypeEiS2_xS2_ES6_PFiRKS3_RlS2_ES2_");

#else

/* The header makes an operation of the first of these, and at once gives the real function to the second. */
PUBLIC void ompi_mpi_cxx_op_intercept(void) {}

PUBLIC void ompi_op_set_cxx_callback(MPI_Op op, function *target)
{
    PMPIX_Op_set_function(op, (MPI_User_function *)trampoline_for(target, reduce));
}

REGISTER_DATAREP(register_c_read, true, false)
REGISTER_DATAREP(register_c_write, false, true)
REGISTER_DATAREP(register_c_both, true, true)

EXPORT(Comm_create_mixed, "_ZN3MPI4Comm16do_create_keyvalEPFiP19ompi_communicator_tiPvS3_S3_PiEPFiS2_iS3_S3_EPFiRKS0_iS3_S3_S3_RbEPFiRS0_iS3_S3_ES3_Ri");
EXPORT(Datatype_create_mixed, "_ZN3MPI8Datatype16do_create_keyvalEPFiP15ompi_datatype_tiPvS3_S3_PiEPFiS2_iS3_S3_EPFiRKS0_iS3_PKvS3_RbEPFiRS0_iS3_S3_ES3_Ri");
EXPORT(Win_create_mixed, "_ZN3MPI3Win16do_create_keyvalEPFiP10ompi_win_tiPvS3_S3_PiEPFiS2_iS3_S3_EPFiRKS0_iS3_S3_S3_RbEPFiRS0_iS3_S3_ES3_Ri");
EXPORT(query_request, "ompi_mpi_cxx_grequest_query_fn_intercept");
EXPORT(free_request, "ompi_mpi_cxx_grequest_free_fn_intercept");
EXPORT(cancel_request, "ompi_mpi_cxx_grequest_cancel_fn_intercept");
EXPORT(register_datarep, "_ZN3MPI16Register_datarepEPKcPFvPvRNS_8DatatypeEiS2_xS2_ES6_PFvRKS3_RlS2_ES2_");
EXPORT(register_c_read, "_ZN3MPI16Register_datarepEPKcPFiPvP15ompi_datatype_tiS2_xS2_EPFvS2_RNS_8DatatypeEiS2_xS2_EPFvRKS7_RlS2_ES2_");
EXPORT(register_c_write, "_ZN3MPI16Register_datarepEPKcPFvPvRNS_8DatatypeEiS2_xS2_EPFiS2_P15ompi_datatype_tiS2_xS2_EPFvRKS3_RlS2_ES2_");
EXPORT(register_c_both, "_ZN3MPI16Register_datarepEPKcPFiPvP15ompi_datatype_tiS2_xS2_ES6_PFvRKNS_8DatatypeERlS2_ES2_");

#endif
