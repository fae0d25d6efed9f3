# shellcheck shell=bash
# The conformance suite passes on gompi when Debian's MPICH and Open MPI compile it, and gompi's
# constants, layouts and symbols are those of their headers and libraries. The symbols are also
# compared with current versions, from conda-forge.
source .ci/common.sh

debian g++ libmpich-dev mpich libopenmpi-dev openmpi-bin
CURRENT_MPICH=$(conda_forge mpich=5.0.2)
CURRENT_OPENMPI=$(conda_forge openmpi=5.0.11)
export CURRENT_MPICH CURRENT_OPENMPI
go test -count=1 -run Vendors ./tests/binary
go test -count=1 -run VendorsPlace ./launch -hydra mpiexec.hydra

# A program that loaded its own MPI would run as several jobs of one rank, and might pass.
guard=tests/dropin/inputs/only_gompi.c
for vendor in mpich openmpi; do
    go run ./cmd/conformance -quick -mpicc "mpicc.$vendor" -mpiexec build/bin/mpiexec -flags $guard
done
