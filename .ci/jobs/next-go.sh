# shellcheck shell=bash
# Built with the newer of the two supported releases of Go, the library has its direct door open, keeps
# the door's rules, and is still a good guest. A copy of the sources leaves build/ to the other jobs.
source .ci/common.sh

git ls-files -z | xargs -0 cp --parents -t "$scratch"
cd "$scratch"
export GOTOOLCHAIN=go1.27.3 ABIS=standard
./build.sh
build/bin/gompi-info | grep -F "$GOTOOLCHAIN"
go test -trimpath -run 'DirectDoor(IsOpen|Reaches)' ./tests/rules
go run -trimpath ./cmd/conformance -quick -modes direct init threads gompi/{guest,collector}
