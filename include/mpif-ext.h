! Where programs written for Open MPI look for the MPIX names.
! mpif.h has them all.
