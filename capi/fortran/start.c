/* The routines that in C take command lines: those that start MPI, and those that start processes. */

#include <stdbool.h>

#include "fortran.h"

static void f_init(int *ierror) { give(ierror, PMPI_Init(NULL, NULL)); }
NAMES(f_init, mpi_init, MPI_INIT);
F08(f_init, mpi, init);

static void f_init_thread(int *required, int *provided, int *ierror)
{
    give(ierror, PMPI_Init_thread(NULL, NULL, *required, provided));
}
NAMES(f_init_thread, mpi_init_thread, MPI_INIT_THREAD);
F08(f_init_thread, mpi, init_thread);

static void f_info_create_env(int *info, int *ierror)
{
    MPI_Info c_info = MPI_INFO_NULL;
    give(ierror, PMPI_Info_create_env(0, NULL, &c_info));
    *info = info_out(c_info);
}
NAMES(f_info_create_env, mpi_info_create_env, MPI_INFO_CREATE_ENV);
F08(f_info_create_env, mpi, info_create_env);

/* A row of a character array. */
struct strings {
    const char *first;
    int length;
    size_t stride;
};

static bool is_blank(const char *string, int length)
{
    while (length > 0 && string[length - 1] == ' ')
        length--;
    return length == 0;
}

/* Returns a list that ends in NULL, in one allocation. */
static char **list_of(struct strings row, size_t n)
{
    char **list = allocate((n + 1) * sizeof *list + n * ((size_t)row.length + 1));
    char *next = (char *)(list + n + 1);
    for (size_t i = 0; i < n; i++) {
        list[i] = next;
        next = strip_into(next, row.first + i * row.stride, row.length);
    }
    list[n] = NULL;
    return list;
}

/* The arguments end at the first blank one. */
static char **arguments_of(struct strings row)
{
    size_t n = 0;
    while (!is_blank(row.first + n * row.stride, row.length))
        n++;
    return list_of(row, n);
}

/* Elsewhere the arrays need not even have an end. */
static bool is_root(int root, MPI_Comm comm)
{
    int rank;
    return comm != MPI_COMM_NULL && PMPI_Comm_rank(comm, &rank) == MPI_SUCCESS && rank == root;
}

static int *errcodes_in(int *codes) { return IS(codes, ERRCODES_IGNORE) ? MPI_ERRCODES_IGNORE : codes; }

static void f_comm_spawn(char *command, char *argv, int *maxprocs, int *info, int *root, int *comm, int *intercomm,
                         int *errcodes, int *ierror, int command_length, int argv_length)
{
    SCRATCH(command_copy);
    char **c_argv = MPI_ARGV_NULL;
    if (!IS(argv, ARGV_NULL) && is_root(*root, comm_in(*comm)))
        c_argv = arguments_of((struct strings){argv, argv_length, (size_t)argv_length});
    MPI_Comm c_intercomm = MPI_COMM_NULL;
    give(ierror, PMPI_Comm_spawn(string_in(&command_copy, command, command_length), c_argv, *maxprocs, info_in(*info),
                                 *root, comm_in(*comm), &c_intercomm, errcodes_in(errcodes)));
    *intercomm = comm_out(c_intercomm);
    free(c_argv);
}
NAMES(f_comm_spawn, mpi_comm_spawn, MPI_COMM_SPAWN);
F08(f_comm_spawn, mpi, comm_spawn);

static void f_comm_spawn_multiple(int *count, char *commands, char *argvs, int *maxprocs, int *infos, int *root,
                                  int *comm, int *intercomm, int *errcodes, int *ierror, int command_length,
                                  int argv_length)
{
    SCRATCH(infos_copy);
    SCRATCH(argvs_copy);
    size_t n = is_root(*root, comm_in(*comm)) && *count > 0 ? (size_t)*count : 0, width = (size_t)argv_length;
    char **c_commands = list_of((struct strings){commands, command_length, (size_t)command_length}, n);
    char ***c_argvs = IS(argvs, ARGVS_NULL) ? MPI_ARGVS_NULL : borrow(&argvs_copy, n * sizeof *c_argvs);
    for (size_t i = 0; c_argvs != MPI_ARGVS_NULL && i < n; i++)
        c_argvs[i] = arguments_of((struct strings){argvs + i * width, argv_length, n * width});

    MPI_Comm c_intercomm = MPI_COMM_NULL;
    give(ierror, PMPI_Comm_spawn_multiple(*count, c_commands, c_argvs, maxprocs, info_array(&infos_copy, infos, (int)n),
                                          *root, comm_in(*comm), &c_intercomm, errcodes_in(errcodes)));
    *intercomm = comm_out(c_intercomm);

    for (size_t i = 0; c_argvs != MPI_ARGVS_NULL && i < n; i++)
        free(c_argvs[i]);
    free(c_commands);
}
NAMES(f_comm_spawn_multiple, mpi_comm_spawn_multiple, MPI_COMM_SPAWN_MULTIPLE);
F08(f_comm_spawn_multiple, mpi, comm_spawn_multiple);
