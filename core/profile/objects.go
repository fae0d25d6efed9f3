package profile

import (
	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/file"
	"gompi/core/group"
	"gompi/core/rma"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// objects describes the communicators, windows and files that the program uses.
type objects struct {
	live      door.Map[mem.Addr, *liveObject]
	described map[diag.Object]*diag.Object
}

type liveObject struct {
	object      any // keeps the address in use
	name        string
	madeAt      diag.Site
	description *diag.Object
}

// identify returns the address of a communicator, window or file and the program's name for it, or 0.
func identify(object any) (mem.Addr, string) {
	switch o := object.(type) {
	case *comm.Comm:
		return mem.Of(o), o.Name
	case *rma.Window:
		return mem.Of(o), o.Name
	case *file.File:
		return mem.Of(o), ""
	}
	return 0, ""
}

// of returns the description of the object that a call works on, or nil.
func (all *objects) of(c *call.Record, on *comm.Comm) *diag.Object {
	var object any
	switch {
	case on != nil:
		object = on
	case c.Window != nil:
		object = c.Window
	case c.File != nil:
		object = c.File
	default:
		return nil
	}
	address, name := identify(object)
	live, _ := all.live.Get(address)
	if live == nil || live.description == nil || live.name != name {
		door.Ordinary(func() { live = all.describe(object) })
	}
	return live.description
}

func (all *objects) describe(object any) *liveObject {
	address, name := identify(object)
	live, _ := all.live.Get(address)
	if live == nil {
		live = &liveObject{object: object}
		all.live.Set(address, live)
	}
	var d diag.Object
	switch o := object.(type) {
	case *comm.Comm:
		if d = among(o.Group, "a communicator"); o.Inter() {
			remote := among(o.Peers, "")
			d.Size, d.Digest = d.Size+remote.Size, d.Digest+remote.Digest
		}
	case *rma.Window:
		d = among(o.Group(), "a window")
	case *file.File:
		d = among(o.Group(), "a file")
	}
	if name != "" {
		d.Name = name
	} else {
		d.MadeAt = live.madeAt
	}
	if all.described == nil {
		all.described = map[diag.Object]*diag.Object{}
	}
	if all.described[d] == nil {
		all.described[d] = &d
	}
	live.name, live.description = name, all.described[d]
	return live
}

func among(g *group.Group, kind string) diag.Object {
	d := diag.Object{Name: kind, Size: g.Size()}
	for _, process := range g.All() {
		d.Digest = mix(d.Digest, uint64(process))
	}
	return d
}

// mix adds a number to a hash.
func mix(hash, n uint64) uint64 {
	hash = (hash + n + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// update follows a call that has made or freed something.
func (all *objects) update(c *call.Record, site diag.Site) {
	if address, _ := identify(c.Freed); address != 0 && c.Err == nil {
		all.live.Delete(address)
	}
	if address, _ := identify(c.Made); address != 0 {
		all.live.Set(address, &liveObject{object: c.Made, madeAt: site})
	}
}
