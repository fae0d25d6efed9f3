/* Fortran's special arguments are variables in common blocks, and are known by their addresses. The
 * program has its own copy of each block, to which the dynamic linker binds these names. */

#ifndef GOMPI_SENTINELS_H
#define GOMPI_SENTINELS_H

#ifndef COMMON
#define COMMON(type, name, length) extern PUBLIC type name[length]
#endif

#ifdef ABI_mpich

COMMON(int, mpipriv1_, 2 + MPI_F_STATUS_SIZE);
COMMON(int, mpipriv2_, MPI_F_STATUS_SIZE + 1);
COMMON(char, mpiprivc_, 2);
COMMON(int, mpifcmb5_, 1);
COMMON(int, mpifcmb9_, 1);
COMMON(int, mpifcmba_, 1);

#define F_BOTTOM (&mpipriv1_[0])
#define F_IN_PLACE (&mpipriv1_[1])
#define F_STATUS_IGNORE (&mpipriv1_[2])
#define F_STATUSES_IGNORE (&mpipriv2_[0])
#define F_ERRCODES_IGNORE (&mpipriv2_[MPI_F_STATUS_SIZE])
#define F_ARGVS_NULL (&mpiprivc_[0])
#define F_ARGV_NULL (&mpiprivc_[1])
#define F_UNWEIGHTED mpifcmb5_
#define F_WEIGHTS_EMPTY mpifcmb9_
#define F_BUFFER_AUTOMATIC mpifcmba_

/* MPICH's mpi_f08 has variables of its own. */
COMMON(int, MPIR_F08_MPI_BOTTOM, 1);
COMMON(int, MPIR_F08_MPI_IN_PLACE, 1);
COMMON(int, MPIR_F08_MPI_STATUS_IGNORE_OBJ, MPI_F_STATUS_SIZE);
COMMON(int, MPIR_F08_MPI_STATUSES_IGNORE_OBJ, MPI_F_STATUS_SIZE);
COMMON(int, __mpi_f08_link_constants_MOD_mpi_errcodes_ignore, 1);
COMMON(char, __mpi_f08_link_constants_MOD_mpi_argvs_null, 1);
COMMON(char, __mpi_f08_link_constants_MOD_mpi_argv_null, 1);
COMMON(int, __mpi_f08_link_constants_MOD_mpi_unweighted, 1);
COMMON(int, __mpi_f08_link_constants_MOD_mpi_weights_empty, 1);
COMMON(int, __mpi_f08_link_constants_MOD_mpi_buffer_automatic, 1);

#define F08_BOTTOM MPIR_F08_MPI_BOTTOM
#define F08_IN_PLACE MPIR_F08_MPI_IN_PLACE
#define F08_STATUS_IGNORE MPIR_F08_MPI_STATUS_IGNORE_OBJ
#define F08_STATUSES_IGNORE MPIR_F08_MPI_STATUSES_IGNORE_OBJ
#define F08_ERRCODES_IGNORE __mpi_f08_link_constants_MOD_mpi_errcodes_ignore
#define F08_ARGVS_NULL __mpi_f08_link_constants_MOD_mpi_argvs_null
#define F08_ARGV_NULL __mpi_f08_link_constants_MOD_mpi_argv_null
#define F08_UNWEIGHTED __mpi_f08_link_constants_MOD_mpi_unweighted
#define F08_WEIGHTS_EMPTY __mpi_f08_link_constants_MOD_mpi_weights_empty
#define F08_BUFFER_AUTOMATIC __mpi_f08_link_constants_MOD_mpi_buffer_automatic

#define IN_F08(name) F08_##name

#else

COMMON(int, mpi_fortran_bottom_, 1);
COMMON(int, mpi_fortran_in_place_, 1);
COMMON(int, mpi_fortran_status_ignore_, MPI_F_STATUS_SIZE);
COMMON(int, mpi_fortran_statuses_ignore_, MPI_F_STATUS_SIZE);
COMMON(int, mpi_fortran_errcodes_ignore_, 1);
COMMON(char, mpi_fortran_argvs_null_, 1);
COMMON(char, mpi_fortran_argv_null_, 1);
COMMON(int, mpi_fortran_unweighted_, 1);
COMMON(int, mpi_fortran_weights_empty_, 1);
COMMON(int, mpi_fortran_buffer_automatic_, 1);

#define F_BOTTOM mpi_fortran_bottom_
#define F_IN_PLACE mpi_fortran_in_place_
#define F_STATUS_IGNORE mpi_fortran_status_ignore_
#define F_STATUSES_IGNORE mpi_fortran_statuses_ignore_
#define F_ERRCODES_IGNORE mpi_fortran_errcodes_ignore_
#define F_ARGVS_NULL mpi_fortran_argvs_null_
#define F_ARGV_NULL mpi_fortran_argv_null_
#define F_UNWEIGHTED mpi_fortran_unweighted_
#define F_WEIGHTS_EMPTY mpi_fortran_weights_empty_
#define F_BUFFER_AUTOMATIC mpi_fortran_buffer_automatic_

#define IN_F08(name) F_##name

#endif

#define IS(argument, name) ((argument) == F_##name || (argument) == IN_F08(name))

static inline void *buffer_in(void *buffer)
{
#ifdef MPI_BUFFER_AUTOMATIC
    if (IS(buffer, BUFFER_AUTOMATIC))
        return MPI_BUFFER_AUTOMATIC;
#endif
    return IS(buffer, BOTTOM) ? MPI_BOTTOM : IS(buffer, IN_PLACE) ? MPI_IN_PLACE : buffer;
}

/* The two are the same in C, so programs that mix them up exist. */
static inline MPI_Status *status_in(int *status)
{
    return IS(status, STATUS_IGNORE) || IS(status, STATUSES_IGNORE) ? MPI_STATUS_IGNORE : (MPI_Status *)status;
}

static inline int *weights_in(int *weights)
{
    return IS(weights, UNWEIGHTED) ? MPI_UNWEIGHTED : IS(weights, WEIGHTS_EMPTY) ? MPI_WEIGHTS_EMPTY : weights;
}

#endif
