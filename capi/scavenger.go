//go:build linkname && go1.26 && !go1.28

package main

import (
	"runtime"
	_ "unsafe" // for linkname
)

// scavenger is the start of the runtime's scavengerState. Only the linker's -checklinkname=0 allows this.
//
//go:linkname scavenger runtime.scavenger
var scavenger struct {
	lock, g, timer uintptr
	sysmonWake     uint32
	parked         bool
}

// The scavenger gives free pages back in the background. Its timer would start the runtime's poller,
// which dies, or writes into the wrong file, if the program closes the poller's descriptors. No setting
// turns it off, but the runtime never wakes one that seems awake. Package door gives pages back instead.
func init() {
	for !scavenger.parked {
		runtime.Gosched()
	}
	scavenger.parked = false
}
