package p2p

import "github.com/klauspost/cpuid/v2"

// The data of a rendezvous on one host move in one of three ways. Every choice between them is made
// here.
//
//	a mapping   one copy, shared by both cores if the sender is idle; only for buffers that shmem can share
//	the ring    two copies, which overlap if the sender is idle
//	the kernel  one copy by the receiver (process_vm_readv), which pins every page
//
// What counts most is how often a cache line moves between the cores. A line of a mapped buffer
// moves twice: when the receiver reads it, and when its owner next writes it. On AMD's processors a
// core takes ownership of the lines that it reads. Two ranks that exchange through reply buffers
// therefore write lines that they own, and each line moves once.

// A tuning holds the sizes at which the choices change on this machine.
type tuning struct {
	mappedEager bool // a message of eager size is better read from a mapping
	mapped      int  // from here a mapping beats the ring, even with no help from the sender
	mappedBoth  int  // the same, if the receiver is sending to the sender too
	kernel      int  // from here the kernel beats the ring, if the sender's core is busy
}

func tuningFor(vendor cpuid.Vendor, oversubscribed bool) tuning {
	switch {
	case oversubscribed: // waiting for the receiver costs more than a short copy
		return tuning{kernel: 128 << 10}
	case vendor == cpuid.AMD: // the kernel copies with rep movsb, which is slow there too
		return tuning{mapped: 512 << 10, mappedBoth: 768 << 10, kernel: 2 << 20}
	}
	return tuning{mappedEager: true, kernel: 128 << 10}
}

// ExchangeLimit returns the size up to which two ranks that send to each other, with a CPU each, do
// better to copy through shared memory than to read each other's buffers. It is the same on all
// ranks of a host.
func (e *Endpoint) ExchangeLimit() int { return max(e.tuning.mappedBoth, 32<<10) }

// leastHelped is the shortest message for which it pays to ask the sender to share the copy.
const leastHelped = 48 << 10

// worthSharing reports whether the receiver of a long send may want to map its buffer.
func (t *Transfer) worthSharing() bool {
	e, p := t.endpoint, t.peer
	return p.Local && p != e.self && !t.scattered && !e.alwaysKernelCopy && (e.tuning.mappedEager || !t.small())
}

// sendersBusy guesses whether this rank's senders have other work for their cores. If this rank has
// long sends under way, they probably have long receives to copy.
func (e *Endpoint) sendersBusy() bool { return e.longSends > 0 || e.Oversubscribed() }

// senderAway reports whether the sender of a receive's message is asleep or known to be busy.
func (t *Transfer) senderAway() bool { return t.senderBusy || t.peer.out.WakeWord().Armed() }

func (t *Transfer) wantsHelp() bool {
	return t.size >= leastHelped && t.plain() && !t.peer.sharingCopy && !t.endpoint.sendersBusy() && !t.senderAway()
}

func (t *Transfer) prefersMapping() bool {
	tuning := &t.endpoint.tuning
	return t.size >= tuning.mappedBoth || t.size >= tuning.mapped && t.peer.longSends == 0 || t.senderAway()
}

// prefersKernel chooses between the kernel and the ring for a buffer that cannot be mapped. If the
// ring is chosen and its sender stalls, pullStalled uses the kernel after all.
func (t *Transfer) prefersKernel() bool {
	e := t.endpoint
	return t.senderAway() || e.alwaysKernelCopy || e.sendersBusy() && t.size >= e.tuning.kernel
}
