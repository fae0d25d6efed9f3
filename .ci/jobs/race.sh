# shellcheck shell=bash
# The Go tests again, under the race detector. Left out for their time are the two packages that start no
# goroutine, and the sweeps of collectives, whose ranks share no more than in the other tests of those.
source .ci/common.sh

# The packages under tests/ only drive other programs, which the detector does not see.
go list ./... | grep -Ev '^gompi/(tests|core/datatype|core/op)' | xargs go test -race -timeout 8m -skip 'OnDescribedMachines|Costs|UnderEveryAlgorithm'
