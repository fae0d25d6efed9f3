! Where programs written for Open MPI look for the MPIX names. The mpi module has them all.
module mpi_ext
  use mpi
end module
