package coll

import "gompi/core/sched"

// Alltoall copies block j of rank i's send to block i of rank j's recv. The blocks may differ.
func (t *Team) Alltoall(send, recv *Blocks) error {
	if err := t.checkPair(t.own(send), t.own(recv)); err != nil {
		return err
	}
	if !recv.Varying() {
		if b := t.nextBoard(); b != nil {
			if send.Addr == InPlace {
				send = recv
			}
			if t.relaysOnBoard(send, recv) {
				return b.AlltoallRelayed(send, recv)
			}
			return b.Alltoall(send, recv)
		}
	}
	return run(t.PlanAlltoall(send, recv))
}

// PlanAlltoall returns the schedule of Alltoall.
func (t *Team) PlanAlltoall(send, recv *Blocks) (*sched.Schedule, error) {
	if err := t.checkPair(t.own(send), t.own(recv)); err != nil {
		return nil, err
	}
	p := t.plan()
	switch {
	case recv.Varying() || !t.alltoallsByBruck(recv.Bytes(0, 1)):
		p.alltoallPairs(send, recv)
	case send.Addr == InPlace:
		p.alltoallBruck(recv, recv)
	default:
		p.alltoallBruck(send, recv)
	}
	return p.Built()
}
