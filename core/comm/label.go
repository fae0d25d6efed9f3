package comm

import (
	"fmt"

	"gompi/core/p2p"
)

// Label returns what to call the communicator in a report. That of one without a name is the same
// on all its ranks.
func (c *Comm) Label() string {
	if c.Name == "" {
		return fmt.Sprintf("communicator #%04x", uint64(c.Context)>>48)
	}
	return c.Name
}

// With returns the live communicator whose point-to-point messages have a context, or nil.
func (r *Registry) With(context p2p.Context) *Comm {
	c, _ := r.live.Get(context)
	return c
}
