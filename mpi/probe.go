package mpi

import (
	"context"

	"gompi/core/p2p"
)

var (
	fnProbe     = describe("Probe", "MPI_Probe")
	fnIprobe    = describe("Iprobe", "MPI_Iprobe")
	fnMatch     = describe("RecvSlice", "MPI_Mprobe")
	fnRecvSlice = describe("RecvSlice", "MPI_Mrecv")
)

// RecvSlice receives a message of any length into a new slice. If ctx ends before a message has come,
// it returns the context's error, and no message is lost.
func RecvSlice[T any](ctx context.Context, c *Comm, source, tag int) (buf []T, s Status, err error) {
	var m *p2p.Message
	var length int
	canceled := ctx.Done()
	err = c.begin(fnMatch).until(ctx, canceled).receiving(sliceOf(buf)).from(source, tag).call(func(o *operation) error {
		found, err := o.probe()
		if err != nil {
			return err
		}
		got, width := found.Status(), o.recv.Type.Size()
		length, m = (got.Bytes+width-1)/width, o.rank.Messages.Claim(found, o.comm)
		o.matched.Rank, o.matched.Tag, o.more().message = got.Source, got.Tag, m
		return nil
	})
	if err != nil {
		return nil, s, err
	}
	buf = make([]T, length)
	o := c.owner.begin(fnRecvSlice).receiving(sliceOf(buf))
	o.more().message = m
	err = o.call(func(o *operation) (err error) {
		s, err = o.received(o.rank.Messages.IrecvMessage(m, o.recv.Buffer).Collect())
		return err
	})
	return buf[:s.Count], s, err
}

// Probe waits for a message of elements of type T, or for the end of ctx, and describes the message
// without receiving it. Another goroutine may receive it first; [RecvSlice] has no such race.
func Probe[T any](ctx context.Context, c *Comm, source, tag int) (s Status, err error) {
	canceled := ctx.Done()
	err = c.begin(fnProbe).until(ctx, canceled).receiving(sliceOf[T](nil)).from(source, tag).call(func(o *operation) error {
		m, err := o.probe()
		if err == nil {
			s, err = o.received(m.Status())
		}
		return err
	})
	return s, err
}

// Iprobe is [Probe] that reports false if no message has come.
func Iprobe[T any](c *Comm, source, tag int) (s Status, found bool, err error) {
	err = c.begin(fnIprobe).receiving(sliceOf[T](nil)).from(source, tag).call(func(o *operation) error {
		m, err := o.iprobe()
		if found = m != nil; found {
			s, err = o.received(m.Status())
		}
		return err
	})
	return s, found, err
}

func (o *operation) iprobe() (*p2p.Message, error) {
	return o.rank.Messages.Iprobe(&o.comm.Channel, o.source.Rank, o.source.Tag)
}

func (o *operation) probe() (m *p2p.Message, err error) {
	if o.canceled == nil {
		return o.rank.Messages.Probe(&o.comm.Channel, o.source.Rank, o.source.Tag)
	}
	if err := o.waitUntil(o.rank.Messages.Progress.Waiter(), func() bool {
		m, err = o.iprobe()
		return m != nil || err != nil
	}); err != nil {
		return nil, err
	}
	return m, err
}
