package api

import (
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/mem"
)

func PsendInit(addr mem.Addr, partitions, count int, t *datatype.Type, dest, tag int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return initPartitioned(c.Registry.P2P.PsendInit, addr, partitions, count, t, dest, tag, c)
}

func PrecvInit(addr mem.Addr, partitions, count int, t *datatype.Type, source, tag int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return initPartitioned(c.Registry.P2P.PrecvInit, addr, partitions, count, t, source, tag, c)
}

type partitionedInit = func(ch *p2p.Channel, b datatype.Buffer, partitions, peer, tag int) (*p2p.Partitioned, error)

func initPartitioned(create partitionedInit, addr mem.Addr, partitions, count int, t *datatype.Type, peer, tag int, c *comm.Comm) (*request.Request, error) {
	if partitions > 0 && count > t.MaxCount()/partitions {
		return nil, errs.New(errs.Count, "%d partitions of %d items do not fit in memory", partitions, count)
	}
	buf, err := checkMemory(addr, partitions*count, t)
	if err != nil {
		return nil, err
	}
	x, err := create(&c.Channel, buf, partitions, peer, tag)
	if err != nil {
		return nil, err
	}
	return owned(&x.Request, c), nil
}

func partitioned(r *request.Request) (*p2p.Partitioned, error) {
	if x, ok := r.Operation().(*p2p.Partitioned); ok {
		return x, nil
	}
	return nil, Raise(r.Owner, errs.New(errs.Request, "the request is not a partitioned one"))
}

func Pready(partition int, r *request.Request) error {
	return PreadyRange(partition, partition, r)
}

func PreadyRange(low, high int, r *request.Request) error {
	x, err := partitioned(r)
	if err != nil {
		return err
	}
	if low > high {
		err = errs.New(errs.Arg, "the range of partitions, %d to %d, runs backwards", low, high)
	}
	for i := low; i <= high && err == nil; i++ {
		err = x.Check(i)
	}
	for i := low; i <= high && err == nil; i++ {
		err = x.Ready(i)
	}
	return Raise(r.Owner, err)
}

func PreadyList(list coll.Ints, r *request.Request) error {
	x, err := partitioned(r)
	if err != nil {
		return err
	}
	for i := 0; i < list.Len() && err == nil; i++ {
		err = x.Check(list.At(i))
	}
	for i := 0; i < list.Len() && err == nil; i++ {
		err = x.Ready(list.At(i))
	}
	return Raise(r.Owner, err)
}

func (p *Process) Parrived(r *request.Request, partition int) (bool, error) {
	if r == nil {
		p.Messages.Progress.Tick(progress.Heavy)
		return true, nil
	}
	x, err := partitioned(r)
	if err != nil {
		return false, err
	}
	arrived, err := x.Arrived(partition)
	return arrived, Raise(r.Owner, err)
}
