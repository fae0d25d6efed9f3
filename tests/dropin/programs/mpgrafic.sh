# shellcheck shell=bash
# mpgrafic, which uses mpi_f08, makes the initial conditions of a cosmological simulation.

mpgrafic() { same_on_both 1e-5 1e-7 mpgrafic_statistics "$1"; }

mpgrafic_statistics() {
    "$1" "$2" mpgrafic --np=32 </usr/share/doc/mpgrafic/examples/Input.stdin
    expect 7 'Mean sigma, sampled sigma, maximum='
    sed -n 's/.*Mean .*=//p' output
}
