# shellcheck shell=bash
# CP2K, which conda-forge builds with Open MPI 5's mpi_f08, computes the energy of a water molecule.

cp2k() {
    cp2k_prefix=$(conda_forge cp2k=2026.2 'cp2k=*=mpi_openmpi*')
    # Two of its libraries need a newer glibc than Debian 12 has.
    cp2k_glibc=$(conda_forge sysroot_linux-64=2.39)/x86_64-conda-linux-gnu/sysroot/lib64
    export CP2K_DATA_DIR=$cp2k_prefix/share/cp2k/data
    MPIRUN=$cp2k_prefix/bin/mpirun same_on_both 1e-10 0 cp2k_energy "$1"
}

# shellcheck disable=SC2154 # harness.sh sets inputs
cp2k_energy() {
    "$1" "$2" "$cp2k_glibc/ld-linux-x86-64.so.2" --library-path "$cp2k_glibc" "$cp2k_prefix/bin/cp2k.psmp" "$inputs/water.cp2k"
    expect 1 "Total number of message passing processes +$2$"
    expect 1 'SCF run converged'
    grep 'ENERGY| Total' output
}
