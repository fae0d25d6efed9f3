/* What a Fortran routine is made of. It is a C function that takes everything by reference, and then
 * the length of each string. A default INTEGER or LOGICAL is an int, and a status has C's layout. */

#ifndef GOMPI_FORTRAN_H
#define GOMPI_FORTRAN_H

#include <stdlib.h>

#include "../c/entry.h"
#include "sentinels.h"

#define PASTE(a, b) a##b
#define UNIQUE(n) PASTE(mangling_, n)
#define NAME(function, symbol) \
    extern PUBLIC __typeof__(function) UNIQUE(__COUNTER__) __asm__(symbol) __attribute__((weak, alias(#function)))

#define MANGLINGS(function, lower, upper) \
    NAME(function, lower);                \
    NAME(function, lower "_");            \
    NAME(function, lower "__");           \
    NAME(function, upper)

/* Exports a function as compilers spell a routine and its PMPI twin. */
#define NAMES(function, lower, upper)    \
    MANGLINGS(function, #lower, #upper); \
    MANGLINGS(function, "p" #lower, "P" #upper)

/* The same for a routine of mpi_f08, which only gfortran's spelling serves. In Open MPI's ABI its
 * buffers come by address, as in mpif.h. In the others they come as descriptors. */
#ifdef ABI_mpich
#define PROFILING "r_"
#else
#define PROFILING "_"
#endif

#define F08_NAMES(function, prefix, rest) \
    NAME(function, #prefix "_" rest "_"); \
    NAME(function, "p" #prefix PROFILING rest "_")

#define F08(function, prefix, name) F08_NAMES(function, prefix, #name "_f08")
#define F08_BY_DESCRIPTOR(function, prefix, name) F08_NAMES(function, prefix, #name "_f08ts")

#ifdef ABI_openmpi
#define F08_BY_ADDRESS F08
#else
#define F08_BY_ADDRESS(function, prefix, name) _Static_assert(1, "")
#endif

#ifdef ABI_mpich /* before MPICH 4.1, the mark of large counts came last */
#define F08_LARGE(function, prefix, name, suffix)    \
    F08_NAMES(function, prefix, #name "_c" #suffix); \
    F08_NAMES(function, prefix, #name #suffix "_large")
#else
#define F08_LARGE(function, prefix, name, suffix) F08_NAMES(function, prefix, #name "_c" #suffix)
#endif

/* An extension whose parameters we do not know, and so not where its error code goes. */
_Noreturn void refuse_extension(const char *name);

#define UNSUPPORTED(name, in_c)                             \
    static void f_##name(void) { refuse_extension(#in_c); } \
    NAME(f_##name, "mpix_" #name "_");                      \
    NAME(f_##name, "pmpix_" #name "_");                     \
    F08(f_##name, mpix, name);                              \
    F08_BY_DESCRIPTOR(f_##name, mpix, name);                \
    F08_BY_DESCRIPTOR(f_##name, mpix, name##_c)

/* In mpi_f08, ierror is optional. */
static inline void give(int *ierror, int code)
{
    if (ierror != NULL)
        *ierror = code;
}

/* Memory for one converted argument, until the routine returns. */
struct scratch {
    void *heap;
    void *local[64];
};

#define SCRATCH(name)                                          \
    __attribute__((cleanup(give_back))) struct scratch name; \
    name.heap = NULL

/* Ends the job if there is no memory. */
void *allocate(size_t size);

static inline void *borrow(struct scratch *scratch, size_t size)
{
    return size <= sizeof scratch->local ? (void *)scratch->local : (scratch->heap = allocate(size));
}

static inline void give_back(struct scratch *scratch)
{
    if (scratch->heap != NULL)
        free(scratch->heap);
}

/* A handle is its own integer, but for Open MPI's predefined objects. */
#ifdef ABI_openmpi
#define IS_OBJECT(handle) ((word)(handle) >= 0)
#else
#define IS_OBJECT(handle) 0
#endif

/* An update stores only what changed: the program may have passed a constant. */
#define HANDLES(stem, name, type)                                                          \
    static inline type stem##_in(int handle)                                               \
    {                                                                                      \
        return IS_OBJECT(handle) ? PMPI_##name##_fromint(handle) : (type)(word)handle;     \
    }                                                                                      \
    static inline int stem##_out(type handle)                                              \
    {                                                                                      \
        return IS_OBJECT(handle) ? PMPI_##name##_toint(handle) : (int)(word)handle;        \
    }                                                                                      \
    static inline type *stem##_array(struct scratch *scratch, int *handles, MPI_Count n)   \
    {                                                                                      \
        if (sizeof(type) == sizeof(int) || n <= 0)                                         \
            return (void *)handles;                                                        \
        type *copy = borrow(scratch, (size_t)n * sizeof(type));                            \
        for (MPI_Count i = 0; i < n; i++)                                                  \
            copy[i] = stem##_in(handles[i]);                                               \
        return copy;                                                                       \
    }                                                                                      \
    static inline void stem##_update(int *handles, const type *copy, MPI_Count n)          \
    {                                                                                      \
        for (MPI_Count i = 0; (const void *)copy != handles && i < n; i++)                 \
            if (copy[i] != stem##_in(handles[i]))                                          \
                handles[i] = stem##_out(copy[i]);                                          \
    }

HANDLES(comm, Comm, MPI_Comm)
HANDLES(datatype, Type, MPI_Datatype)
HANDLES(errhandler, Errhandler, MPI_Errhandler)
HANDLES(file, File, MPI_File)
HANDLES(group, Group, MPI_Group)
HANDLES(info, Info, MPI_Info)
HANDLES(message, Message, MPI_Message)
HANDLES(op, Op, MPI_Op)
HANDLES(request, Request, MPI_Request)
HANDLES(session, Session, MPI_Session)
HANDLES(win, Win, MPI_Win)

/* How many datatypes one side of an exchange has to convert. */
#define PEERS(count, buffer, comm) (sizeof(MPI_Datatype) == sizeof(int) || (buffer) == MPI_IN_PLACE ? 0 : count(comm))

int count_peers(MPI_Comm comm);
int count_sources(MPI_Comm comm);
int count_destinations(MPI_Comm comm);

static inline void count_from_one(int *indices, int n)
{
    for (int i = 0; i < n; i++)
        if (indices[i] != MPI_UNDEFINED)
            indices[i]++;
}

/* A string loses the blanks at both ends, and a label only those that pad it. */
char *string_in(struct scratch *scratch, const char *string, int length);
char *label_in(struct scratch *scratch, const char *string, int length);

/* Copies a string without its blanks, and returns the address after the terminator. */
char *strip_into(char *copy, const char *string, int length);

/* Returns room for any result. If C stores none, string_out leaves the string as it was. */
char *string_room(struct scratch *scratch, const char *string, int length);
void string_out(char *string, int length, const char *result);

static inline int room_in(int length) { return length > 0 && length < INT32_MAX ? length + 1 : length; }
static inline int room_out(int length) { return length > 0 ? length - 1 : length; }

#endif
