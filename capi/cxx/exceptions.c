/* MPI::ERRORS_THROW_EXCEPTIONS, and the methods that call an error handler. */

#include "cxx.h"

/* Each vendor has its own MPI::Exception. The text lies within the object, so nothing need be destroyed. */
struct exception {
#ifdef ABI_mpich
    const void *const *methods;
    int code;
#else
    int code;
    char *string;
    int class;
#endif
    char text[MPI_MAX_ERROR_STRING];
};

_Noreturn static void throw_exception(int code)
{
    struct exception *e = allocate_exception(sizeof *e);
#ifdef ABI_mpich
    *e = (struct exception){.methods = METHODS(Exception), .code = code};
#else
    *e = (struct exception){.code = code, .string = e->text};
    MPI_Error_class(code, &e->class);
    MPI_Error_string(code, e->text, &(int){0});
#endif
    throw(e, Exception_type, NULL);
}

#ifdef ABI_mpich

/* The header's methods call this after any error. That of a null object belongs to MPI_COMM_WORLD. */
#define CALL_ERRHANDLER(class, is_null)                                  \
    void class##_Call_errhandler(const class *self, int code)            \
    {                                                                    \
        MPI_Errhandler handler = MPI_ERRHANDLER_NULL;                    \
        if (is_null)                                                     \
            return call_on_world(code);                                  \
        MPI_##class##_get_errhandler(self->handle, &handler);            \
        if (handler == MPIX_ERRORS_THROW_EXCEPTIONS)                     \
            throw_exception(code);                                       \
        MPI_Errhandler_free(&handler);                                   \
        MPI_##class##_call_errhandler(self->handle, code);               \
    }

static void call_on_world(int code) { Comm_Call_errhandler(&(Comm){NULL, MPI_COMM_WORLD}, code); }

CALL_ERRHANDLER(Comm, self->handle == MPI_COMM_NULL)
CALL_ERRHANDLER(File, false)
CALL_ERRHANDLER(Win, self->handle == MPI_WIN_NULL)

EXPORT(call_on_world, "_ZN3MPI23MPIR_Call_world_errhandEi");
EXPORT(Comm_Call_errhandler, "_ZNK3MPI4Comm15Call_errhandlerEi");
EXPORT(File_Call_errhandler, "_ZNK3MPI4File15Call_errhandlerEi");
EXPORT(Win_Call_errhandler, "_ZNK3MPI3Win15Call_errhandlerEi");

#else

void Win_Call_errhandler(const Win *self, int code) { MPI_Win_call_errhandler(self->handle, code); }

static void throw_in_handler(MPI_Comm *object, int *code, ...)
{
    (void)object;
    throw_exception(*code);
}

/* MPI::Init calls this. */
static void initialize(void) { PMPIX_Errhandler_set_thrower(throw_in_handler); }
EXPORT(initialize, "_ZN3MPI20InitializeInterceptsEv");

#endif
