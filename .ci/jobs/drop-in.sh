# shellcheck shell=bash
# Debian's MPI programs verify their results on gompi. tests/dropin/run with no arguments also
# covers those that are slow to install or to run, such as PETSc, OpenFOAM and conda-forge's.
source .ci/common.sh

tests/dropin/run netpipe_{mpich,openmpi} hpcc scalapack_{mpich,openmpi} blacs_mpich lammps {mpi4py,h5py}_debian
