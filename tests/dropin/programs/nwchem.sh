# shellcheck shell=bash
# NWChem, built for MPICH, computes the energy of a water molecule through one-sided communication. It
# must equal that of one rank on MPICH itself.

# shellcheck disable=SC2154 # harness.sh sets inputs
nwchem() {
    nwchem.mpich "$inputs/water.nw" >output
    grep 'Total SCF energy' output >theirs
    on_gompi "$1" nwchem.mpich "$inputs/water.nw"
    expect 1 "nproc += +$1$"
    agree 1e-9 0 <(grep 'Total SCF energy' output) theirs
}
