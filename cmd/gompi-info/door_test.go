package main

import (
	"strings"
	"testing"

	"gompi/internal/settings"
)

func TestDirectDoor(t *testing.T) {
	for _, c := range []struct {
		built, wanted      bool
		architecture, want string
	}{
		{true, true, "amd64", "open"},
		{true, false, "amd64", "shut by GOMPI_DIRECT=0"},
		{false, true, "amd64", "shut: small calls take"},
		{false, true, "arm64", "shut: only amd64"},
	} {
		if got := directDoor(c.built, c.architecture, &settings.Settings{Direct: c.wanted}); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
