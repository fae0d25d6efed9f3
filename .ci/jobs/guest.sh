# shellcheck shell=bash
# The library as a guest of C++, OpenMP, AddressSanitizer, Boehm's collector and gdb.
source .ci/common.sh

debian g++ gdb libgc-dev
go test -tags tools -run 'Exceptions|OpenMP|AddressSanitizer|Boehm|Debugger' ./tests/binary
