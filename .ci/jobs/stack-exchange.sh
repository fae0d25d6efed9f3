# shellcheck shell=bash
# Programs posted on Stack Exchange build with plain gcc, and print exactly what they should on 6
# ranks, 100 times of 100. They are their authors' work, so they are kept outside the project. Our
# own examples make the same calls, and take their place where they are absent.
source .ci/common.sh

posted=../shared/stack-exchange
examples=(examples/{gather_tiles,print_in_turn,send_columns,user_operation}.c)

export CPATH=$PWD/build/include LIBRARY_PATH=$PWD/build/lib LD_LIBRARY_PATH=$PWD/build/lib

# try SOURCE LIBRARY RUNS
try() {
    local run
    gcc "$1" "$2" -o "$scratch/program"
    for ((run = 1; run <= $3; run++)); do
        timeout 30 build/bin/mpiexec -n 6 "$scratch/program" >"$scratch/output" || fail "$1 ended with status $? in run $run"
        diff -u "${1%.c}.expected" "$scratch/output" || fail "$1 printed something else in run $run"
    done
    echo "$1 $2: right in $3 of $3 runs"
}

# calls SOURCE...: the MPI functions that the programs call.
calls() { grep -oh 'MPI_[A-Z][a-z_]*(' "$@" | tr -d '(' | sort -u; }

if [[ -d $posted ]]; then
    programs=("$posted"/*.c)
    uncovered=$(comm -23 <(calls "${programs[@]}") <(calls "${examples[@]}"))
    [[ -z $uncovered ]] || fail "no example calls $uncovered"
else
    programs=("${examples[@]}")
fi

for source in "${programs[@]}"; do
    try "$source" -lgompi 100
    try "$source" -lmpi 1
done
