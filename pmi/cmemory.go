package pmi

import (
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A cMemory holds what one call of C takes by reference, outside the memory that Go may move.
type cMemory struct {
	blocks []cBlock
	err    error // of the first allocation that failed
}

type cBlock struct {
	addr mem.Addr
	size int
}

// place returns the address of a copy of some values, which are followed by a zero byte.
func place[T any](c *cMemory, values ...T) mem.Addr {
	size := len(values)*mem.SizeOf[T]() + 1
	addr, errno := mem.Map(size)
	if errno != 0 {
		c.err = errno
		return 0
	}
	copy(mem.Slice[T](addr, len(values)), values)
	c.blocks = append(c.blocks, cBlock{addr, size})
	return addr
}

func (c *cMemory) string(text string) mem.Addr { return place(c, []byte(text)...) }

// strings returns a list in the form of argv.
func (c *cMemory) strings(texts ...string) mem.Addr {
	list := make([]mem.Addr, len(texts)+1)
	for i, text := range texts {
		list[i] = c.string(text)
	}
	return place(c, list...)
}

func (c *cMemory) info(key, value string) (info pmixInfo) {
	copy(info.key[:], key)
	info.value = pmixValue{kind: pmixString, data: c.string(value)}
	return info
}

func (c *cMemory) free() {
	for _, b := range c.blocks {
		mem.Unmap(b.addr, b.size)
	}
}

// invoke calls a function of libpmix with arguments that lie in c.
func (p *pmix) invoke(c *cMemory, name string, args ...mem.Addr) error {
	if c.err != nil {
		return c.err
	}
	function, err := door.Find(p.library, name)
	if err != nil {
		return err
	}
	return p.check(name, door.Invoke(function, args...))
}
