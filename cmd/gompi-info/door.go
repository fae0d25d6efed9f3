package main

import "gompi/internal/settings"

// directDoor says whether hot calls avoid cgo, and if not, why. build.sh builds this command and the
// libraries with the same Go, so what holds for the one holds for the others.
func directDoor(built bool, architecture string, s *settings.Settings) string {
	switch {
	case architecture != "amd64":
		return "shut: only amd64 has one"
	case !built:
		return "shut: small calls take 3 to 4 times as long; build gompi with Go 1.26 or 1.27"
	case !s.Direct:
		return "shut by GOMPI_DIRECT=0"
	}
	return "open"
}
