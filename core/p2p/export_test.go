package p2p

import "github.com/klauspost/cpuid/v2"

// HasWideRing reports whether this rank reads a process's packets from a wide area.
func (e *Endpoint) HasWideRing(from int) bool { return e.peers[from].in.Wide() }

// TuneFor makes the endpoint choose as it would on a vendor's processors.
func (e *Endpoint) TuneFor(vendor cpuid.Vendor) { e.tuning = tuningFor(vendor, e.Oversubscribed()) }
