package p2p

import "github.com/klauspost/cpuid/v2"

// A long message on one host takes one of three ways, and every choice between them is made here:
//
//	a mapping   one copy, by both cores if the sender's is free; only of buffers that package shmem can share
//	the ring    two copies, which run at once if the sender's core is free
//	the kernel  one copy, by the receiver, which must pin every page
//
// What counts most is how often a cache line crosses between the cores. A line of a mapped buffer crosses
// when the receiver reads it, and again when its owner next writes it. On AMD's processors a core
// comes to own the lines that it reads, so two ranks that send to each other through the ring reply
// in lines that they own, and each crosses once.

type kernelCopyPolicy uint8

const (
	kernelCopyAuto kernelCopyPolicy = iota
	kernelCopyAlways
	kernelCopyNever
)

func kernelCopyPolicyOf(setting string) kernelCopyPolicy {
	switch setting {
	case "always":
		return kernelCopyAlways
	case "never":
		return kernelCopyNever
	}
	return kernelCopyAuto
}

// A tuning holds the sizes at which the choices change on this machine.
type tuning struct {
	mappedEager bool // an eager message is better read from a mapping than pushed
	mapped      int  // from here a mapping beats the ring, even with no help from the sender
	mappedBoth  int  // the same, if the receiver is sending to the sender too
	kernel      int  // from here the kernel beats the ring, if the sender's core is busy
}

func tuningFor(vendor cpuid.Vendor, oversubscribed bool) tuning {
	switch {
	case oversubscribed: // to wait for the receiver costs more than a short copy
		return tuning{kernel: 128 << 10}
	case vendor == cpuid.AMD: // the kernel's string instruction is slow there, too
		return tuning{mapped: 512 << 10, mappedBoth: 768 << 10, kernel: 2 << 20}
	}
	return tuning{mappedEager: true, kernel: 128 << 10}
}

// ExchangeLimit returns the most bytes that two ranks with a CPU each, both of which send, had better
// copy through shared memory than read from each other's buffers. All ranks of a host get the same answer.
func (e *Endpoint) ExchangeLimit() int { return max(e.tuning.mappedBoth, 32<<10) }

// leastHelped is the shortest message for which the sender's help repays the asking.
const leastHelped = 48 << 10

// worthSharing reports whether the receiver of a long send may want to map its buffer.
func (t *Transfer) worthSharing() bool {
	e, p := t.endpoint, t.peer
	return p.Local && p != e.self && !t.scattered && e.kernelCopy != kernelCopyAlways && (e.tuning.mappedEager || !t.small())
}

// sendersBusy guesses whether the ranks that send to this one have no core to spare. If this rank has
// long sends under way, they probably have long receives to copy.
func (e *Endpoint) sendersBusy() bool { return e.longSends > 0 || e.Oversubscribed() }

// senderAway reports whether the ring would have to wait for the sender of a receive.
func (t *Transfer) senderAway() bool { return t.senderBusy || t.peer.out.WakeWord().Armed() }

func (t *Transfer) wantsHelp() bool {
	return t.size >= leastHelped && t.plain() && !t.endpoint.sendersBusy() && !t.senderAway()
}

func (t *Transfer) prefersMapping() bool {
	tuning := &t.endpoint.tuning
	return t.size >= tuning.mappedBoth || t.size >= tuning.mapped && t.peer.longSends == 0 || t.senderAway()
}

// prefersKernel is for a buffer that cannot be mapped. If the ring is chosen and its sender stalls,
// pullStalled steps in.
func (t *Transfer) prefersKernel() bool {
	e := t.endpoint
	return t.senderAway() || e.kernelCopy == kernelCopyAlways || e.sendersBusy() && t.size >= e.tuning.kernel
}
