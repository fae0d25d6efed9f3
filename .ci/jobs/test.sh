# shellcheck shell=bash
# The tests that need only Go and gcc: Go's, the examples and the conformance suite, which the README's
# command runs only in its quick form.
source .ci/common.sh

./build.sh test
go run ./cmd/conformance -modes direct
go run ./cmd/conformance -modes cgo,check -quick
