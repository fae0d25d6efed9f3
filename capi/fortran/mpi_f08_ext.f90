! Where programs written for Open MPI look for the MPIX names. The mpi_f08 module has them all.
module mpi_f08_ext
  use mpi_f08
end module
