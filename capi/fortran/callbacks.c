/* The predefined callbacks, and those of the program's that C's extra_state can carry. */

#include "fortran.h"

#define DUP_FN(function, type)                                                                                \
    static void function(int *object, int *keyval, type *extra, type *in, type *out, int *flag, int *ierror) \
    {                                                                                                         \
        (void)object, (void)keyval, (void)extra;                                                              \
        *out = *in;                                                                                           \
        *flag = 1;                                                                                            \
        *ierror = MPI_SUCCESS;                                                                                \
    }

DUP_FN(keep_integer, int)
DUP_FN(keep, MPI_Aint)

static void drop(int *object, int *keyval, void *extra, void *in, void *out, int *flag, int *ierror)
{
    (void)object, (void)keyval, (void)extra, (void)in, (void)out;
    *flag = 0;
    *ierror = MPI_SUCCESS;
}

static void forget(int *object, int *keyval, void *value, void *extra, int *ierror)
{
    (void)object, (void)keyval, (void)value, (void)extra;
    *ierror = MPI_SUCCESS;
}

NAMES(keep_integer, mpi_dup_fn, MPI_DUP_FN);
NAMES(keep, mpi_comm_dup_fn, MPI_COMM_DUP_FN);
NAMES(keep, mpi_type_dup_fn, MPI_TYPE_DUP_FN);
NAMES(keep, mpi_win_dup_fn, MPI_WIN_DUP_FN);
NAMES(drop, mpi_null_copy_fn, MPI_NULL_COPY_FN);
NAMES(drop, mpi_comm_null_copy_fn, MPI_COMM_NULL_COPY_FN);
NAMES(drop, mpi_type_null_copy_fn, MPI_TYPE_NULL_COPY_FN);
NAMES(drop, mpi_win_null_copy_fn, MPI_WIN_NULL_COPY_FN);
NAMES(forget, mpi_null_delete_fn, MPI_NULL_DELETE_FN);
NAMES(forget, mpi_comm_null_delete_fn, MPI_COMM_NULL_DELETE_FN);
NAMES(forget, mpi_type_null_delete_fn, MPI_TYPE_NULL_DELETE_FN);
NAMES(forget, mpi_win_null_delete_fn, MPI_WIN_NULL_DELETE_FN);

/* In the vendors' mpi_f08, these are a module's procedures. */
#define IN_MODULE(name) "__mpi_f08_callbacks_MOD_" name

#ifndef ABI_standard
#define PREDEFINED(prefix)                        \
    NAME(keep, IN_MODULE(prefix "dup_fn"));       \
    NAME(drop, IN_MODULE(prefix "null_copy_fn")); \
    NAME(forget, IN_MODULE(prefix "null_delete_fn"))

PREDEFINED("mpi_comm_");
PREDEFINED("mpi_type_");
PREDEFINED("mpi_win_");
#endif

/* Generalized requests. The callbacks get the program's own variable, as with other libraries. */

typedef void query_function(MPI_Aint *extra_state, MPI_Status *status, int *ierror);
typedef void free_function(MPI_Aint *extra_state, int *ierror);
typedef void cancel_function(MPI_Aint *extra_state, int *complete, int *ierror);

struct generalized {
    query_function *query;
    free_function *free;
    cancel_function *cancel;
    MPI_Aint *extra_state;
};

static int query_request(void *state, MPI_Status *status)
{
    struct generalized *request = state;
    int ierror = MPI_SUCCESS;
    request->query(request->extra_state, status, &ierror);
    return ierror;
}

static int free_request(void *state)
{
    struct generalized *request = state;
    int ierror = MPI_SUCCESS;
    request->free(request->extra_state, &ierror);
    free(request);
    return ierror;
}

static int cancel_request(void *state, int complete)
{
    struct generalized *request = state;
    int ierror = MPI_SUCCESS;
    request->cancel(request->extra_state, &complete, &ierror);
    return ierror;
}

static void f_grequest_start(query_function *query_fn, free_function *free_fn, cancel_function *cancel_fn,
                             MPI_Aint *extra_state, int *request, int *ierror)
{
    struct generalized *state = allocate(sizeof *state);
    *state = (struct generalized){query_fn, free_fn, cancel_fn, extra_state};
    MPI_Request c_request = MPI_REQUEST_NULL;
    int code = PMPI_Grequest_start(query_request, free_request, cancel_request, state, &c_request);
    *request = request_out(c_request);
    if (code != MPI_SUCCESS)
        free(state);
    give(ierror, code);
}
NAMES(f_grequest_start, mpi_grequest_start, MPI_GREQUEST_START);
F08(f_grequest_start, mpi, grequest_start);

/* Data representations, which last as long as the process. */

typedef void conversion_function(void *userbuf, int *datatype, void *count, void *filebuf, MPI_Offset *position,
                                 MPI_Aint *extra_state, int *ierror);
typedef void extent_function(int *datatype, MPI_Aint *extent, MPI_Aint *extra_state, int *ierror);

struct representation {
    conversion_function *read, *write;
    extent_function *extent;
    MPI_Aint extra_state;
};

/* Only their addresses matter. A program that is not position-independent has its own for each name. */
PUBLIC void mpi_conversion_fn_null_(void) {}
PUBLIC void mpi_conversion_fn_null_c_(void) {}
PUBLIC void no_conversion(void) __asm__(IN_MODULE("mpi_conversion_fn_null"));
PUBLIC void no_conversion_c(void) __asm__(IN_MODULE("mpi_conversion_fn_null_c"));
void no_conversion(void) {}
void no_conversion_c(void) {}
NAME(mpi_conversion_fn_null_, "mpi_conversion_fn_null");
NAME(mpi_conversion_fn_null_, "mpi_conversion_fn_null__");
NAME(mpi_conversion_fn_null_, "MPI_CONVERSION_FN_NULL");
MANGLINGS(mpi_conversion_fn_null_, "pmpi_conversion_fn_null", "PMPI_CONVERSION_FN_NULL");

static int converts(conversion_function *function)
{
    void (*f)(void) = (void (*)(void))function;
    return f != mpi_conversion_fn_null_ && f != mpi_conversion_fn_null_c_ && f != no_conversion && f != no_conversion_c;
}

static int extent_in_file(MPI_Datatype datatype, MPI_Aint *extent, void *state)
{
    struct representation *r = state;
    int handle = datatype_out(datatype), ierror = MPI_SUCCESS;
    r->extent(&handle, extent, &r->extra_state, &ierror);
    return ierror;
}

#define CONVERSION(function, direction, count_type)                                                           \
    static int function(void *userbuf, MPI_Datatype datatype, count_type count, void *filebuf,                \
                        MPI_Offset position, void *state)                                                     \
    {                                                                                                         \
        struct representation *r = state;                                                                     \
        int handle = datatype_out(datatype), ierror = MPI_SUCCESS;                                            \
        r->direction(userbuf, &handle, &count, filebuf, &position, &r->extra_state, &ierror);                 \
        return ierror;                                                                                        \
    }

#define REGISTER_DATAREP(form, count_type)                                                                    \
    CONVERSION(read_items##form, read, count_type)                                                            \
    CONVERSION(write_items##form, write, count_type)                                                          \
    static void f_register_datarep##form(char *datarep, conversion_function *read_fn,                         \
                                         conversion_function *write_fn, extent_function *extent_fn,           \
                                         MPI_Aint *extra_state, int *ierror, int datarep_length)              \
    {                                                                                                         \
        SCRATCH(datarep_copy);                                                                                \
        struct representation *state = allocate(sizeof *state);                                               \
        *state = (struct representation){read_fn, write_fn, extent_fn, *extra_state};                         \
        int code = PMPI_Register_datarep##form(string_in(&datarep_copy, datarep, datarep_length),             \
                                               converts(read_fn) ? read_items##form : NULL,                   \
                                               converts(write_fn) ? write_items##form : NULL, extent_in_file, \
                                               state);                                                        \
        if (code != MPI_SUCCESS)                                                                              \
            free(state);                                                                                      \
        give(ierror, code);                                                                                   \
    }

REGISTER_DATAREP(, int)
NAMES(f_register_datarep, mpi_register_datarep, MPI_REGISTER_DATAREP);
F08(f_register_datarep, mpi, register_datarep);

REGISTER_DATAREP(_c, MPI_Count)
F08_LARGE(f_register_datarep_c, mpi, register_datarep, _f08);
