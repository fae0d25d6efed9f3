# shellcheck shell=bash
# MUSIC couples simulators through the C++ bindings. Its launcher turns each rank into one of two programs.

# shellcheck disable=SC2154 # harness.sh sets inputs
music() {
    [[ -e waves ]] || mpicxx.openmpi -w "$inputs/waves.cc" -o waves -lmusic
    printf '%s\n' stoptime=0.05 "[from]" binary=./waves args=out "np=$(($1 / 2))" \
        "[to]" binary=./waves args=in "np=$(($1 / 2))" "from.waves -> to.waves [12]" >waves.music
    same_on_both 0 0 music_sums "$1"
}

music_sums() {
    "$1" "$2" music waves.music
    expect 5 '^time'
    cat output
}
