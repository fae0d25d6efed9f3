# shellcheck shell=bash
# Reports name the lines of C++, Fortran and Python, and the profile page works in a browser.
source .ci/common.sh

debian chromium g++ gfortran python3-mpi4py
go test -tags tools -run 'StacksOf|Browser' ./tests/diagnosis
