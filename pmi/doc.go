// Package pmi is how the processes of a job find each other. A rank uses the Client, whichever
// launcher started it: ranks put values, meet in a barrier, and may then get each other's values.
// mpiexec uses the Server.
//
// gompi's mpiexec, Hydra and `srun --mpi=pmi2` speak PMI-1. The launcher hands each rank one end of a
// socket pair and names it in PMI_FD. A request and its reply are one line each, of fields such as
// "cmd=put key=k value=v". Open MPI's mpirun and `srun --mpi=pmix` speak PMIx, through the site's libpmix.
//
// It is internal to gompi, and may change in any release.
package pmi
