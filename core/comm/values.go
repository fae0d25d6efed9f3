package comm

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/internal/mem"
)

// stage runs move on a copy of values, which have no pointers, and then copies them back. Messages
// need memory that stays in place, and a slice may be on a stack.
func stage[T any](r *Registry, values []T, move func(datatype.Buffer) error) error {
	size := len(values) * mem.SizeOf[T]()
	addr := r.P2P.Arena.Alloc(max(size, 1))
	if addr == 0 {
		return errs.New(errs.NoMem, "no memory for a message of %d bytes", size)
	}
	defer r.P2P.Arena.Free(addr, max(size, 1))
	staged := mem.Slice[T](addr, len(values))
	copy(staged, values)
	err := move(datatype.Bytes(addr, size))
	copy(values, staged)
	return err
}

func send[T any](r *Registry, ch *p2p.Channel, values []T, dest, tag int) error {
	return stage(r, values, func(b datatype.Buffer) error { return r.P2P.Send(ch, b, dest, tag, p2p.Standard) })
}

func receive[T any](r *Registry, ch *p2p.Channel, values []T, source, tag int) error {
	return stage(r, values, func(b datatype.Buffer) error { return r.P2P.Recv(ch, b, source, tag).Err })
}

// swap sends mine to a peer that does the same, and fills theirs.
func swap[T any](r *Registry, ch *p2p.Channel, mine, theirs []T, peer, tag int) error {
	return stage(r, theirs, func(b datatype.Buffer) error {
		incoming := r.P2P.Irecv(ch, b, peer, tag)
		if err := send(r, ch, mine, peer, tag); err != nil {
			_ = incoming.Request.Cancel() // the send's error is the one to report
			_ = incoming.Finish()
			return err
		}
		return incoming.Finish()
	})
}
