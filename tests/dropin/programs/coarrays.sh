# shellcheck shell=bash
# OpenCoarrays ships its tests as programs, which check their own results.

coarrays_mpich() { coarrays mpich "$1"; }
coarrays_openmpi() { coarrays openmpi "$1"; }

coarrays() {
    local test
    for test in allocate_as_barrier atomics co_broadcast_test co_reduce_test co_sum_test strided_get syncall; do
        on_gompi "$2" /usr/lib/*/open-coarrays/"$1"/bin/OpenCoarrays-*-tests/$test
        grep -qi 'test passed' output || fail "$test did not pass"
    done
}
