/* What gfortran would have put in the object file of a module with the types of mpi_f08: their
 * operators, the predefined handles, and the tables that CLASS(*) variables point to. Each vendor's
 * version has its own names for the modules. */

#include "fortran.h"

#define SYMBOL(module, name) "__" module "_MOD_" name
#define VARIABLE(type, symbol) PUBLIC type UNIQUE(__COUNTER__) __asm__(symbol)

/* Operators. MPICH's also compare a handle with an integer. */

static int equal(const int *a, const int *b) { return *a == *b; }
static int unequal(const int *a, const int *b) { return *a != *b; }

#define PAIR(before, eq, ne, after) \
    NAME(equal, before eq after);   \
    NAME(unequal, before ne after)

#if defined ABI_mpich
#define OPERATORS(stem)                                                       \
    PAIR(SYMBOL("mpi_constants", stem), "eq", "neq", "");                     \
    PAIR(SYMBOL("mpi_f08_types", "mpi_" stem "_"), "eq", "neq", "");          \
    PAIR(SYMBOL("mpi_f08_types", "mpi_" stem "_f08_"), "eq", "neq", "_f");    \
    PAIR(SYMBOL("mpi_f08_types", "mpi_" stem "_f_"), "eq", "neq", "_f08")
#elif defined ABI_openmpi
#define OPERATORS(stem)                                                       \
    PAIR(SYMBOL("mpi_f08_types", "ompi_" stem "_op_"), "eq", "ne", "");       \
    PAIR(SYMBOL("mpi_types", "ompi_" stem "_op_"), "eq", "ne", "")
#else
#define OPERATORS(stem) PAIR("gompi_" stem "_", "eq", "ne", "_")
#endif

/* Types. */

struct vtable {
    int hash; /* it need only differ from every other type's; gfortran's own have at most 8 digits */
    size_t size;
    const void *extends, *initial;
    void (*copy)(const void *from, void *to);
    const void *final, *deallocate;
};

static const MPI_Status zeros;

static void copy_handle(const void *from, void *to) { *(int *)to = *(const int *)from; }
static void copy_status(const void *from, void *to) { __builtin_memcpy(to, from, sizeof(MPI_Status)); }

#define TYPE_IN(module, name, type, copier)                                  \
    NAME(copier, SYMBOL(module, "__copy_" module "_Mpi_" name));             \
    VARIABLE(const type, SYMBOL(module, "__def_init_" module "_Mpi_" name)); \
    VARIABLE(struct vtable, SYMBOL(module, "__vtab_" module "_Mpi_" name)) = \
        {.hash = 100000000 + __COUNTER__, .size = sizeof(type), .initial = &zeros, .copy = copier}

#if defined ABI_mpich
#define TYPE(...) TYPE_IN("mpi_f08_types", __VA_ARGS__); TYPE_IN("mpi_constants", __VA_ARGS__)
#elif defined ABI_openmpi
#define TYPE(...) TYPE_IN("mpi_f08_types", __VA_ARGS__); TYPE_IN("mpi_types", __VA_ARGS__)
#else
#define TYPE(...) TYPE_IN("mpi_f08", __VA_ARGS__)
#endif

#define HANDLE_TYPE(stem) \
    OPERATORS(stem);      \
    TYPE(stem, int, copy_handle)

HANDLE_TYPE("comm");
HANDLE_TYPE("datatype");
HANDLE_TYPE("errhandler");
HANDLE_TYPE("file");
HANDLE_TYPE("group");
HANDLE_TYPE("info");
HANDLE_TYPE("message");
HANDLE_TYPE("op");
HANDLE_TYPE("request");
HANDLE_TYPE("session");
HANDLE_TYPE("win");
TYPE("status", MPI_Status, copy_status);

/* Predefined handles. */

#if defined ABI_mpich
#define CONSTANT(name, value) VARIABLE(const int, SYMBOL("mpi_f08_compile_constants", #name)) = value
#elif defined ABI_openmpi
#define CONSTANT(name, value)                                    \
    VARIABLE(const int, SYMBOL("mpi_f08_types", #name)) = value; \
    VARIABLE(const int, "ompi_f08_" #name) = value

/* Only Fortran has these names. */
CONSTANT(mpi_cxx_complex, 55);
CONSTANT(mpi_int8, 58);
CONSTANT(mpi_uint8, 59);
CONSTANT(mpi_int16, 60);
CONSTANT(mpi_uint16, 61);
CONSTANT(mpi_int32, 62);
CONSTANT(mpi_uint32, 63);
CONSTANT(mpi_int64, 64);
CONSTANT(mpi_uint64, 65);
#else
#define CONSTANT(name, value) VARIABLE(const int, SYMBOL("mpi_f08", #name)) = value
#endif

#include "constants_gen.h"
