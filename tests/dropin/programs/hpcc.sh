# shellcheck shell=bash
# HPC Challenge verifies its own LU factorization, transposition, FFT and random updates.

# hpcc_input RANKS ORDER: the shipped input, for a grid of two columns and a matrix of this order.
hpcc_input() {
    sed -e "s/^[0-9]* *Ns$/$2 Ns/" -e "s/^[0-9]* *Ps$/$(($1 / 2)) Ps/" \
        /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    rm -f hpccoutf.txt
}

hpcc_verify() {
    expect 1 '^Success=1$' hpccoutf.txt
    expect 1 "^CommWorldProcs=$1$" hpccoutf.txt
    (($1 > 4)) || expect 1 '^MPIRandomAccess_Errors=0$' hpccoutf.txt
    # Among many ranks RandomAccess loses a few updates, on Open MPI too. It allows itself 1%.
    expect 1 '^MPIRandomAccess_ErrorsFraction=(0|0\.00[0-9]*|[0-9.]+e-[0-9]+)$' hpccoutf.txt
    expect 0 FAILED hpccoutf.txt
}

hpcc() {
    hpcc_input "$1" 400
    on_gompi "$1" hpcc
    hpcc_verify "$1"
}
