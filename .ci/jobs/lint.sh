# shellcheck shell=bash
# Static checks of the Go, C and shell sources, and of the arm64 build.
source .ci/common.sh

debian shellcheck
golangci=$(conda_forge golangci-lint=2.12.2)/bin/golangci-lint

status=0
check() { "$@" || status=1; }

check go vet ./...
check go mod tidy -diff
check "$golangci" run
# The build job covers the library's own C, and tests/dropin the example that needs SUNDIALS.
check xargs -0 -n 1 -P "$(nproc)" gcc -Wall -Wextra -Werror -Iinclude -Itests/c -S -o /dev/null \
    < <(git ls-files -z 'tests/c/*.c' 'examples/*.c' 'bench/*.c' 'tests/numa/*.c' ':!examples/cvode_heat.c')
check xargs -0 shellcheck --external-sources < <(git ls-files -z '*.sh' .ci/run 'tests/*/run')
check env GOARCH=arm64 CGO_ENABLED=0 go build ./cmd/... ./core/... ./capi/binding
exit $status
