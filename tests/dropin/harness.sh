# shellcheck shell=bash
# What the checks of packaged programs share. Source it from the project's root.
source .ci/common.sh

root=$(pwd -P)
build=$(realpath build)
# shellcheck disable=SC2034 # for programs/
inputs=$root/tests/dropin/inputs
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1 LC_ALL=C

[[ -e $build/lib/mpich/libgompi.so && -e $build/lib/openmpi/libgompi.so ]] ||
    fail "the MPICH and Open MPI ABIs are not built; run ./build.sh"

# on_gompi RANKS COMMAND...: runs a job with its standard output in ./output, and returns its status.
# A program that was not redirected would pass on its own MPI, so the dynamic loader's trace must
# show gompi in every rank and no other MPI. Binding at load shows that every import resolves.
on_gompi() {
    local ranks=$1 status=0 loaded ours theirs
    rm -f loader.*
    "$build/bin/mpiexec" --timeout 120 -n "$ranks" -x LD_BIND_NOW=1 -x LD_DEBUG=files \
        -x LD_DEBUG_OUTPUT="$PWD/loader" "${@:2}" >output || status=$?
    loaded=$(grep -hE 'calling init: .*/lib(gompi|mpi|mpich|mpi_.*|mpi(ch)?(fort|cxx)|open-(pal|rte))\.so' loader.*) ||
        fail "$2 loaded no MPI library: $(grep -h error loader.* || true)"
    theirs=$(grep -vF "calling init: $build/lib/" <<<"$loaded") && fail "$2 loaded another MPI: $theirs"
    ours=$(cut -d: -f1 <<<"$loaded" | sort -u | wc -l)
    ((ours == ranks)) || fail "$2 loaded gompi in $ours processes, want $ranks"
    return $status
}

# on_open_mpi RANKS COMMAND...: the same job on the program's own MPI: Debian's, or that of $MPIRUN.
on_open_mpi() {
    OMPI_MCA_mpi_yield_when_idle=1 timeout 120 "${MPIRUN:-mpirun.openmpi}" --allow-run-as-root --oversubscribe -n "$@" >output
}

# same_on_both RELATIVE ABSOLUTE FUNCTION RANKS: the function runs a job with the runner that it is
# given, and prints its results. Those on gompi must agree with those on Open MPI.
same_on_both() {
    "$3" on_open_mpi "$4" >theirs
    "$3" on_gompi "$4" >ours
    agree "$1" "$2" ours theirs
}

# expect COUNT PATTERN [FILE]: exactly so many lines of the file, or of ./output, match.
expect() {
    local found
    found=$(grep -acE -- "$2" "${3:-output}") || [[ $found == 0 ]]
    ((found == $1)) || fail "$found lines of ${3:-output} match '$2', want $1"
}

# agree RELATIVE ABSOLUTE GOT WANT: two files hold as many numbers, and each is close to its partner.
agree() {
    paste <(numbers "$3") <(numbers "$4") | awk -v relative="$1" -v absolute="$2" '
        function abs(x) { return x < 0 ? -x : x }
        NF != 2 || abs($1 - $2) > relative * abs($2) + absolute { print "number " NR " is " $1 ", want " $2; wrong = 1 }
        END { if (NR == 0) print "there are no numbers to compare"; exit wrong || NR == 0 }' >&2
}

numbers() {
    tr -s ' \t' '\n' <"$1" | grep -E '^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$'
}

for file in tests/dropin/programs/*.sh; do
    # shellcheck disable=SC1090 # each is checked by itself
    source "$file"
done
