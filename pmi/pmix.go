package pmi

import (
	"errors"
	"fmt"
	"math"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
	"gompi/internal/mem"
)

// A pmix is the rank's end of PMIx, whose wire format is private to the site's libpmix. The types and
// constants here are those of that library's ABI, which has been stable since its version 2.
type pmix struct {
	init, commit, fence, get, abort, finalize, explain, free mem.Addr // functions

	library string
	size    int
	args    *pmixArguments
}

// pmixArguments is what the calls take by reference. It lies outside Go's heap.
type pmixArguments struct {
	self, peer pmixProc
	key        [512]byte
	directive  pmixInfo
	value      pmixValue
	result     mem.Addr // a pmixValue that malloc made
}

type pmixProc struct {
	namespace [256]byte
	rank      uint32
}

type pmixValue struct {
	kind uint16
	data mem.Addr // or a number
	size int
	_    int
}

type pmixInfo struct {
	key   [512]byte
	_     uint32 // flags
	value pmixValue
}

const (
	pmixBool, pmixString, pmixUint32, pmixBytes = 1, 3, 14, 27 // kinds of value
	pmixGlobal                                  = 3            // the scope of a value that is for all ranks
	pmixWildcard                                = math.MaxUint32 - 1
)

func connectPMIx(getenv func(string) string) (*Client, error) {
	// The launcher's own library is sure to suit it, and is often in no folder that the loader searches.
	launchers, inRank := nearestPMIx(getenv)
	if inRank {
		return nil, nil
	}
	p := new(pmix)
	if launchers == "" || p.load(launchers) != nil {
		if err := p.load("libpmix.so.2"); err != nil {
			return nil, unreachable("a PMIx launcher started this program, but libpmix cannot be loaded ("+err.Error()+")",
				"add its folder to LD_LIBRARY_PATH")
		}
	}
	if err := p.join(); err != nil {
		return nil, unreachable(err.Error(), "load the launcher's own libpmix by LD_LIBRARY_PATH")
	}
	rank := int(p.args.self.rank)
	if p.size = p.number(pmixWildcard, "pmix.job.size"); rank >= p.size {
		return nil, errors.New("the PMIx launcher does not tell the size of the job")
	}
	return &Client{
		Rank: rank, Size: p.size, Appnum: p.number(rank, "pmix.appnum"), UniverseSize: p.number(pmixWildcard, "pmix.univ.size"),
		FD: -1, PMIxAbort: p.abort, protocol: p,
	}, nil
}

func (p *pmix) load(library string) (err error) {
	for name, function := range map[string]*mem.Addr{
		"Init": &p.init, "Commit": &p.commit, "Fence": &p.fence, "Get": &p.get,
		"Abort": &p.abort, "Finalize": &p.finalize, "Error_string": &p.explain,
	} {
		if *function, err = door.Find(library, "PMIx_"+name); err != nil {
			return err
		}
	}
	p.library = library
	p.free, err = door.Find("", "free")
	return err
}

func (p *pmix) join() error {
	args, errno := mem.Map(mem.SizeOf[pmixArguments]())
	if errno != 0 {
		return errno
	}
	p.args = mem.At[pmixArguments](args)
	// The library starts a thread, which inherits this mask and so takes none of the program's signals.
	var all, before unix.Sigset_t
	all.Val[0] = math.MaxUint64 &^ (1<<(32-1) | 1<<(33-1))    // glibc needs these two in every thread, as for setuid
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &all, &before)    // it fails only for bad arguments
	defer unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) //nolint:errcheck // as above
	return p.check("PMIx_Init", door.Invoke(p.init, mem.Of(&p.args.self)))
}

func (p *pmix) check(function string, result mem.Addr) error {
	if status := int32(result); status != 0 {
		return fmt.Errorf("%s failed with %s", function, mem.String(door.Invoke(p.explain, mem.Addr(status))))
	}
	return nil
}

func setKey(key *[512]byte, name string) mem.Addr {
	key[copy(key[:], name)] = 0
	return mem.Of(key)
}

// directive returns a list of one flag, which is set.
func (p *pmix) directive(name string) mem.Addr {
	setKey(&p.args.directive.key, name)
	p.args.directive.value = pmixValue{kind: pmixBool, data: 1}
	return mem.Of(&p.args.directive)
}

func (p *pmix) Put(key, value string) error {
	var c cMemory
	defer c.free()
	// A last byte keeps the value from being empty, which not every release can store.
	p.args.value = pmixValue{kind: pmixBytes, data: c.string(value), size: len(value) + 1}
	if err := p.invoke(&c, "PMIx_Put", pmixGlobal, setKey(&p.args.key, key), mem.Of(&p.args.value)); err != nil {
		return err
	}
	return p.check("PMIx_Commit", door.Invoke(p.commit))
}

func (p *pmix) Get(rank int, key string) (string, error) {
	value, err := p.fetch(rank, key, pmixBytes, 0)
	if err != nil {
		return "", err
	}
	defer door.Invoke(p.free, value.data)
	return string(mem.Bytes(value.data, max(value.size-1, 0))), nil
}

// number returns a fact that the launcher gave at the start, or -1. It does not wait for one to come.
func (p *pmix) number(rank int, key string) int {
	value, err := p.fetch(rank, key, pmixUint32, p.directive("pmix.optional"))
	if err != nil {
		return -1
	}
	return int(uint32(value.data))
}

func (p *pmix) fetch(rank int, key string, kind uint16, directive mem.Addr) (value pmixValue, err error) {
	a := p.args
	a.peer = pmixProc{a.self.namespace, uint32(rank)}
	result := door.Invoke(p.get, mem.Of(&a.peer), setKey(&a.key, key), directive, min(directive, 1), mem.Of(&a.result))
	if err := p.check("PMIx_Get of "+key, result); err != nil {
		return value, err
	}
	value = *mem.At[pmixValue](a.result)
	if door.Invoke(p.free, a.result); value.kind != kind {
		err = fmt.Errorf("PMIx_Get of %s gave a value of type %d", key, value.kind)
	}
	return value, err
}

func (p *pmix) placement() []int {
	hosts := make([]int, p.size)
	for rank := range hosts {
		if hosts[rank] = p.number(rank, "pmix.nodeid"); hosts[rank] < 0 {
			return nil
		}
	}
	return hosts
}

// Barrier brings all values to every host, so that Get never waits for another.
func (p *pmix) Barrier() error {
	return p.check("PMIx_Fence", door.Invoke(p.fence, 0, 0, p.directive("pmix.collect"), 1))
}

func (p *pmix) BarrierWhile(work func()) error {
	var result int
	done := false
	thread, errno := door.Spawn(func() { result, done = door.Await(p.fence), true })
	if errno != 0 {
		return fmt.Errorf("cannot start a thread to wait for the other ranks: %w", errno)
	}
	for !done {
		work()
		door.GiveWay()
	}
	thread.Join()
	return p.check("PMIx_Fence", mem.Addr(result))
}

func (p *pmix) Finalize() error { return p.check("PMIx_Finalize", door.Invoke(p.finalize)) }

// Rejoin does not try: servers differ in whether a rank may connect twice.
func (*pmix) Rejoin() error { return errors.ErrUnsupported }
