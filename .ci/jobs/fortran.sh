# shellcheck shell=bash
# Fortran programs built by gompi's mpifort, by MPICH's and by Open MPI's run on gompi, and CMake
# finds mpi_f08.
source .ci/common.sh

debian cmake gfortran libmpich-dev mpich libopenmpi-dev openmpi-bin
go test -count=1 -run Fortran ./tests/binary
cmake -S tests/fortran -B "$scratch/cmake" -DMPI_HOME="$PWD/build" >/dev/null
