package p2p

import "github.com/klauspost/cpuid/v2"

// TuneFor makes the endpoint choose as it would on a vendor's processors.
func (e *Endpoint) TuneFor(vendor cpuid.Vendor) { e.tuning = tuningFor(vendor, e.Oversubscribed()) }
