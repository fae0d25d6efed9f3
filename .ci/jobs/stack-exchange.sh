# shellcheck shell=bash
# Programs posted on Stack Exchange build with plain gcc, and print exactly what they should on 6
# ranks, 100 times of 100. They are their authors' work, so they are kept outside the project.
source .ci/common.sh

programs=../shared/stack-exchange
if [[ ! -d $programs ]]; then
    echo "$programs is not there, so the Stack Exchange programs were not run"
    exit 77
fi

export CPATH=$PWD/build/include LIBRARY_PATH=$PWD/build/lib LD_LIBRARY_PATH=$PWD/build/lib

# try SOURCE LIBRARY RUNS
try() {
    local run
    gcc "$1" "$2" -o "$scratch/program"
    for ((run = 1; run <= $3; run++)); do
        timeout 30 build/bin/mpiexec -n 6 "$scratch/program" >"$scratch/output"
        diff -u "${1%.c}.expected" "$scratch/output"
    done
    echo "$(basename "$1") $2: right in $3 of $3 runs"
}

for source in "$programs"/*.c; do
    try "$source" -lgompi 100
    try "$source" -lmpi 1
done
