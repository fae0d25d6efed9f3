package binding

import (
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/mem"
)

func mpiPsendInit(addr mem.Addr, partitions, count int, t *datatype.Type, dest, tag int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return initPartitioned(c.Registry.P2P.PsendInit, addr, partitions, count, t, dest, tag, c)
}

func mpiPrecvInit(addr mem.Addr, partitions, count int, t *datatype.Type, source, tag int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return initPartitioned(c.Registry.P2P.PrecvInit, addr, partitions, count, t, source, tag, c)
}

type partitionedInit = func(ch *p2p.Channel, b datatype.Buffer, partitions, peer, tag int) (*p2p.Partitioned, error)

func initPartitioned(create partitionedInit, addr mem.Addr, partitions, count int, t *datatype.Type, peer, tag int, c *comm.Comm) (*request.Request, error) {
	if partitions > 0 && count > t.MaxCount()/partitions {
		return nil, errs.New(errs.Count, "%d partitions of %d items do not fit in memory", partitions, count)
	}
	buf, err := checkBuffer(addr, partitions*count, t)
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
	return nil, raise(r.Owner, errs.New(errs.Request, "the request is not a partitioned one"))
}

func mpiPready(partition int, r *request.Request) error {
	return mpiPreadyRange(partition, partition, r)
}

func mpiPreadyRange(low, high int, r *request.Request) error {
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
	return raiseIf(r.Owner, err)
}

func mpiPreadyList(list integers, r *request.Request) error {
	x, err := partitioned(r)
	if err != nil {
		return err
	}
	for i := 0; i < list.len() && err == nil; i++ {
		err = x.Check(list.at(i).get())
	}
	for i := 0; i < list.len() && err == nil; i++ {
		err = x.Ready(list.at(i).get())
	}
	return raiseIf(r.Owner, err)
}

func mpiParrived(r *request.Request, partition int) (bool, error) {
	if r == nil {
		tick(progress.Heavy)
		return true, nil
	}
	x, err := partitioned(r)
	if err != nil {
		return false, err
	}
	arrived, err := x.Arrived(partition)
	return arrived, raiseIf(r.Owner, err)
}
