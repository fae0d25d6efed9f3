package libfabric

import (
	"errors"

	"golang.org/x/sys/unix"

	"gompi/fabric"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// The entries of gompi_fabric in capi/c/fabric.c.
const (
	fabricDescribe = iota
	fabricOpen
	fabricInsert
	fabricRegister
	fabricUnregister
	fabricPost
	fabricReap
	fabricExplain
	fabricMunmap
	fabricDontNeed
)

// facts is struct facts of capi/c/fabric.c.
type facts struct {
	maxSize, addressSize int
	address              [128]byte
	text                 [376]byte
}

var arena mem.Arena

// A provider is an open endpoint of libfabric.
type provider struct {
	about   fabric.Facts
	scratch mem.Addr // a facts, which later serves for any arguments by reference
}

// Open is a session.OpenProvider.
func Open(choose func([]fabric.Interface) (int, error)) (fabric.Provider, error) {
	l := &provider{scratch: arena.Alloc(mem.SizeOf[facts]())}
	if l.scratch == 0 {
		return nil, errors.New("there is no memory to open libfabric")
	}
	f := mem.At[facts](l.scratch)
	var interfaces []fabric.Interface
	describe := func() int {
		return door.Fabric(fabricDescribe, door.Words{uintptr(l.scratch), uintptr(len(interfaces))})
	}
	for code := describe(); code != 1; code = describe() {
		if code < 0 {
			return nil, errors.New(l.text())
		}
		interfaces = append(interfaces, fabric.Interface{Name: l.text(), IP: string(f.address[:f.addressSize])})
	}
	index, err := choose(interfaces)
	if err != nil {
		return nil, err
	}
	if door.Fabric(fabricOpen, door.Words{uintptr(l.scratch), uintptr(index)}) != 0 {
		return nil, errors.New(l.text())
	}
	l.about = fabric.Facts{
		Name: l.text(), Address: append([]byte(nil), f.address[:f.addressSize]...), MaxSize: f.maxSize,
	}
	mem.Monitor(l)
	return l, nil
}

func (l *provider) text() string { return unix.ByteSliceToString(mem.At[facts](l.scratch).text[:]) }

func (l *provider) Facts() fabric.Facts { return l.about }

func (l *provider) Insert(address []byte) (destination, code int) {
	room := &mem.At[facts](l.scratch).address
	clear(room[:])
	copy(room[:], address)
	code = door.Fabric(fabricInsert, door.Words{uintptr(mem.Of(room)), uintptr(l.scratch)})
	return *mem.At[int](l.scratch), code
}

func (l *provider) Register(addr mem.Addr, size int, written bool) (fabric.Region, int) {
	args := door.Words{uintptr(addr), uintptr(size), uintptr(l.scratch)}
	if written {
		args[3] = 1
	}
	code := door.Fabric(fabricRegister, args)
	return *mem.At[fabric.Region](l.scratch), code
}

func (*provider) Unregister(region fabric.Region) {
	if region.Handle != 0 {
		door.Fabric(fabricUnregister, door.Words{region.Handle})
	}
}

func (*provider) Post(o fabric.Operation) int {
	return door.Fabric(fabricPost, door.Words{
		uintptr(o.Verb), uintptr(o.Addr), uintptr(o.Size), o.Region.Descriptor, uintptr(o.Destination), uintptr(o.Tag), uintptr(o.Context),
	})
}

func (*provider) Reap(into mem.Addr, n int) int {
	return door.Fabric(fabricReap, door.Words{uintptr(into), uintptr(n)})
}

func (l *provider) Explain(code int) string {
	door.Fabric(fabricExplain, door.Words{uintptr(code), uintptr(l.scratch)})
	return l.text()
}

func (*provider) Munmap(a mem.Addr, size int) {
	door.Fabric(fabricMunmap, door.Words{uintptr(a), uintptr(size)})
}

func (*provider) DontNeed(a mem.Addr, size int) {
	door.Fabric(fabricDontNeed, door.Words{uintptr(a), uintptr(size)})
}
