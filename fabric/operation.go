package fabric

import (
	"errors"
	"fmt"

	"gompi/internal/door"
	"gompi/internal/mem"
)

// An operation is one that is, or will be, with the provider.
type operation struct {
	Operation
	pool     *pool
	link     *Link
	received int    // bytes
	owner    uint64 // of a bulk transfer
	next     *operation
}

type queue struct{ first, last *operation }

func (q *queue) add(o *operation) {
	if o.next = nil; q.first == nil {
		q.first = o
	} else {
		q.last.next = o
	}
	q.last = o
}

func (q *queue) take() *operation {
	o := q.first
	if o != nil {
		q.first = o.next
	}
	return o
}

const (
	slabLength = 32
	// contextRoom holds the provider's context, and after it the operation's index.
	contextRoom = ContextSize + mem.CacheLine
)

// A pool holds idle operations, each with a buffer of one size or with none. It hands out the one
// used last, so memory that is never needed is never touched.
type pool struct {
	bufferSize int
	idle       *operation
	taken      int   // operations that are not idle
	fault      error // of the last attempt to grow
}

func (o *operation) release() {
	o.link, o.next, o.pool.idle = nil, o.pool.idle, o
	o.pool.taken--
}

// has reports whether a pool has an idle operation, and tries to grow it if not.
func (e *Endpoint) has(p *pool) bool {
	if p.idle == nil {
		door.Ordinary(func() { p.fault = e.grow(p) })
	}
	return p.idle != nil
}

func (e *Endpoint) get(p *pool) *operation {
	if !e.has(p) {
		door.Ordinary(func() { e.fail(p.fault.Error()) })
	}
	o := p.idle
	p.idle = o.next
	p.taken++
	return o
}

func (e *Endpoint) grow(p *pool) error {
	size := slabLength * (contextRoom + p.bufferSize)
	contexts, errno := mem.Map(size)
	if errno != 0 {
		return errors.New("there is no memory for the network's buffers")
	}
	buffers := contexts.Add(slabLength * contextRoom)
	var region Region
	if p.bufferSize > 0 {
		var code int
		if region, code = e.provider.Register(buffers, slabLength*p.bufferSize, true); code != 0 {
			mem.Unmap(contexts, size)
			return fmt.Errorf("registering the network's buffers: %s; raise `ulimit -l`", e.provider.Explain(code))
		}
	}
	p.taken += slabLength // until they are released
	for i := range slabLength {
		o := &operation{pool: p}
		o.Context, o.Addr, o.Region = contexts.Add(i*contextRoom), buffers.Add(i*p.bufferSize), region
		*mem.At[int](o.Context.Add(ContextSize)) = len(e.operations)
		e.operations = append(e.operations, o)
		o.release()
	}
	return nil
}

func (e *Endpoint) knows(context mem.Addr) bool {
	for _, o := range e.operations {
		if o.Context == context {
			return true
		}
	}
	return false
}

func (e *Endpoint) operationAt(context mem.Addr) *operation {
	return e.operations[*mem.At[int](context.Add(ContextSize))]
}
