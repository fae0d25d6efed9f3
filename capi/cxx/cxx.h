/* The vendors' C++ bindings, for programs that were built with them. Their headers define most methods
 * inline, but leave to the library the constants, such as MPI::COMM_WORLD, and the tables of virtual
 * methods that those point to. This is C, so that gompi needs no C++ compiler. It keeps the Itanium
 * C++ ABI: an object starts with a pointer into its class's table, and a reference is a pointer.
 * Methods call the MPI_ functions, as the inline ones do, so a profiling library sees them. */

#ifndef GOMPI_CXX_H
#define GOMPI_CXX_H

#include "../c/entry.h"

#define HOLDER(class, type)         \
    typedef struct {                \
        const void *const *methods; \
        type handle;                \
    } class

HOLDER(Comm, MPI_Comm);
HOLDER(Datatype, MPI_Datatype);
HOLDER(Errhandler, MPI_Errhandler);
HOLDER(File, MPI_File);
HOLDER(Group, MPI_Group);
HOLDER(Info, MPI_Info);
HOLDER(Op, MPI_Op);
HOLDER(Request, MPI_Request);
HOLDER(Status, MPI_Status);
HOLDER(Win, MPI_Win);

/* Symbols. */

#define PASTE(a, b) a##b
#define UNIQUE(n) PASTE(symbol_, n)
#define EXPORT(function, symbol) \
    extern PUBLIC __typeof__(function) UNIQUE(__COUNTER__) __asm__(symbol) __attribute__((alias(#function)))
#define VARIABLE(name, type) PUBLIC type UNIQUE(__COUNTER__) __asm__("_Z" name)
#define OBJECT(name, holder, class, value) VARIABLE(name, holder) = {METHODS(class), value}
#define METHOD __attribute__((unused)) static

/* From the C++ runtime, which any program that uses a class has loaded. */
#define RUNTIME(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))
extern const void *const root_class[] RUNTIME("_ZTVN10__cxxabiv117__class_type_infoE");
extern const void *const derived_class[] RUNTIME("_ZTVN10__cxxabiv120__si_class_type_infoE");
void *operator_new(size_t size) RUNTIME("_Znwm");
void operator_delete(void *object) RUNTIME("_ZdlPv");
void *allocate_exception(size_t size) RUNTIME("__cxa_allocate_exception");
_Noreturn void throw(void *exception, const void *type, void (*destroy)(void *)) RUNTIME("__cxa_throw");

/* Classes. A table holds an offset and the class's type_info, and then, where objects point, two
 * destructors and the other methods. A program that has its own copy of one replaces ours. */

#define METHODS(class) (class##_table + 2)
#define ROOT(name) root_class + 2, name
#define DERIVED(name, base) derived_class + 2, name, base##_type

#define CLASS(class, name, type, ...)                          \
    PUBLIC const char class##_name[] __asm__("_ZTS" name) = name; \
    const void *const class##_type[] = {type};                 \
    const void *const class##_table[] = {NULL, class##_type, do_nothing, operator_delete, ##__VA_ARGS__}

#define DECLARE(class, name)                                                   \
    extern PUBLIC const void *const class##_type[] __asm__("_ZTIN3MPI" name "E"); \
    extern PUBLIC const void *const class##_table[] __asm__("_ZTVN3MPI" name "E")

DECLARE(Cartcomm, "8Cartcomm");
DECLARE(Comm, "4Comm");
DECLARE(Datatype, "8Datatype");
DECLARE(Errhandler, "10Errhandler");
DECLARE(Exception, "9Exception");
DECLARE(File, "4File");
DECLARE(Graphcomm, "9Graphcomm");
DECLARE(Grequest, "8Grequest");
DECLARE(Group, "5Group");
DECLARE(Info, "4Info");
DECLARE(Intercomm, "9Intercomm");
DECLARE(Intracomm, "9Intracomm");
DECLARE(Nullcomm, "8Nullcomm");
DECLARE(Op, "2Op");
DECLARE(Prequest, "8Prequest");
DECLARE(Request, "7Request");
DECLARE(Status, "6Status");
DECLARE(Win, "3Win");

/* A method that returns an object has RESULT before its parameters, and starts with MAKE. */
#ifdef __aarch64__
#define RESULT
#define PLACE_OF_RESULT ({ register void *x8 __asm__("x8"); __asm__ volatile("" : "=r"(x8)); x8; })
#else
#define RESULT void *place_of_result,
#define PLACE_OF_RESULT place_of_result
#endif

#define MAKE(holder, class, value) ({ holder *made = PLACE_OF_RESULT; *made = (holder){METHODS(class), value}; made; })

/* In MPICH, MPI::ERRORS_THROW_EXCEPTIONS returns the code, and the method throws. In Open MPI the
 * handler itself does. */
#define OWNER(class) class##_Call_errhandler, self
#define WORLD Comm_Call_errhandler, (&(Comm){NULL, MPI_COMM_WORLD})
#ifdef ABI_mpich
#define CHECK_ON(call_errhandler, object, call) ({ int code = call; if (code != MPI_SUCCESS) call_errhandler(object, code); })
#else
#define CHECK_ON(call_errhandler, object, call) call
#endif
#define CHECK(owner, call) CHECK_ON(owner, call)

/* What is written by hand. */

void do_nothing(void);
Comm *clone_as(const void *const *methods, const Comm *original);

void Comm_Call_errhandler(const Comm *self, int code);
void File_Call_errhandler(const File *self, int code);
void Win_Call_errhandler(const Win *self, int code);
void Op_Init(Op *self, void (*function)(void), bool commute);

void Comm_Alltoallw(Comm *self, const void *sendbuf, const int *sendcounts, const int *sdispls, const Datatype *sendtypes,
                    void *recvbuf, const int *recvcounts, const int *rdispls, const Datatype *recvtypes);
void Datatype_Get_contents(Datatype *self, int max_integers, int max_addresses, int max_datatypes, int *integers,
                           MPI_Aint *addresses, Datatype *datatypes);
void Datatype_Unpack(Datatype *self, const void *inbuf, int insize, void *outbuf, int outcount, int *position, Comm *comm);
void *Intracomm_Create_cart(RESULT Comm *self, int ndims, const int *dims, const bool *periods, bool reorder);
void Cartcomm_Get_topo(Comm *self, int maxdims, int *dims, bool *periods, int *coords);
int Cartcomm_Map(Comm *self, int ndims, const int *dims, const bool *periods);
void *Cartcomm_Sub(RESULT Comm *self, const bool *remain_dims);
void *Intracomm_Spawn(RESULT Comm *self, const char *command, char **argv, int maxprocs, Info *info, int root);
void *Intracomm_Spawn_multiple(RESULT Comm *self, int count, char **commands, char ***argvs, const int *maxprocs,
                               const Info *infos, int root);
void *Intracomm_Spawn_multiple_with_codes(RESULT Comm *self, int count, char **commands, char ***argvs,
                                          const int *maxprocs, const Info *infos, int root, int *errcodes);

#endif
