package binding

import (
	"gompi/core/info"
	"gompi/core/session"
)

// A session takes its hints as it is made, and may ignore later ones.
func mpiSessionSetInfo(*session.Session, *info.Info) {}
