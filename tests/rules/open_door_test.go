package rules

import (
	"testing"

	"gompi/tests/harness"
)

func TestDirectDoorIsOpenWhereItShouldBe(t *testing.T) {
	door, state := "ordinary", "shut: .*"
	if harness.HasDirectDoor() {
		door, state = "direct", "open"
	}
	harness.Expect(t, 0, " *Direct door +"+state, `gompi-info | grep 'Direct door'`)
	for abi := range harness.Libraries(t) {
		t.Run(abi, func(t *testing.T) {
			program := harness.CompileFor(t, abi, "testdata/door.c")
			harness.Expect(t, 0, door+"\n"+door, `"$1"`, program)
			harness.Expect(t, 0, "ordinary\nordinary", `GOMPI_DIRECT=0 "$1"`, program)
		})
	}
}

// No such release is at hand, so an overlay takes the door's assembly out, as the build constraints would.
func TestBuildWarnsOfAReleaseWithoutTheDirectDoor(t *testing.T) {
	if !harness.HasDirectDoor() {
		t.Skip("every build gives the warning here")
	}
	const script = `
		echo "{\"Replace\": {\"$1/internal/door/direct_amd64.s\": \"\"}}" >overlay.json
		ABIS=none GOFLAGS=$2 "$1/build.sh" 2>&1 | grep -c 'warning: .* the direct door is shut'`
	harness.Expect(t, 1, "0", script, harness.Root, "")
	harness.Expect(t, 0, "1", `set -- "$1" -overlay=$PWD/overlay.json`+script, harness.Root)
}
