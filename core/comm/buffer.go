package comm

import (
	"maps"
	"slices"

	"gompi/internal/mem"
)

// Attach gives c a buffer of its own for buffered sends.
func (c *Comm) Attach(addr mem.Addr, size int) error {
	if c.Origin.buffered == nil {
		c.Origin.buffered = map[*Comm]bool{}
	}
	c.Origin.buffered[c] = true
	return c.Buffer.Attach(addr, size)
}

// Detach waits until all messages have left the buffer of c, and returns it, or zeros if there is none.
func (c *Comm) Detach() (addr mem.Addr, size int) {
	delete(c.Origin.buffered, c)
	return c.Registry.P2P.Detach(&c.Buffer)
}

// DetachAll waits for the buffered sends of an origin and of its communicators.
func (r *Registry) DetachAll(origin *Origin) {
	r.P2P.Detach(&origin.Buffer)
	for _, c := range slices.Collect(maps.Keys(origin.buffered)) { // listed first, as other threads run during a wait
		c.Detach()
	}
}
