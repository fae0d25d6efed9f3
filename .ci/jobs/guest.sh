# shellcheck shell=bash
# The library as a guest of C++, OpenMP and Boehm's collector, and under AddressSanitizer, valgrind, perf and gdb.
source .ci/common.sh

debian g++ gdb libc6-dbg libgc-dev linux-perf valgrind
go test -tags tools -run 'Exceptions|OpenMP|AddressSanitizer|Boehm|Debugger|Recipe' ./tests/binary
