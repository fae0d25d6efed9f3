package comm

import (
	"strconv"
	"strings"

	"gompi/core/group"
	"gompi/core/info"
	"gompi/shmem/topology"
)

// A SplitType says what the members of each part of a SplitByType have in common.
type SplitType int

// The ways to split.
const (
	SplitNone     SplitType = iota // the caller joins no part
	SplitShared                    // memory
	SplitGuided                    // the hardware that a hint names
	SplitUnguided                  // the largest piece of hardware that leaves some rank out
	SplitResource                  // the hardware or process set that a hint names
)

// The process sets that every session has. Programs write their names in either case.
const (
	WorldSet = "mpi://WORLD"
	SelfSet  = "mpi://SELF"
)

const (
	resourceHint = "mpi_hw_resource_type"
	setHint      = "mpi_pset_name"
	// resourceScheme begins the names of resources. They are hwloc's, which programs already use.
	resourceScheme = "hwloc://"
)

// A resource is a kind of hardware that processes can share.
type resource struct {
	name, alias string
	instance    func(topology.Place) int32 // which one on its host, or topology.Several
}

// resources runs from the largest to the smallest.
var resources = [...]resource{
	{"Machine", "mpi_shared_memory", func(topology.Place) int32 { return 0 }},
	{"Package", "Socket", func(p topology.Place) int32 { return p.Socket }},
	{"NUMANode", "NUMA", func(p topology.Place) int32 { return p.Node }},
	{"L3Cache", "L3", func(p topology.Place) int32 { return p.L3 }},
	{"Core", "Core", func(p topology.Place) int32 { return p.Core }},
}

const machine = 0 // its index in resources

// SplitByType is Split with colors that say where ranks run. It costs the same: every rank of a job
// knows the places of the others from the start.
func (c *Comm) SplitByType(kind SplitType, key int, hints *info.Info) (*Comm, error) {
	r, color := c.Registry, NoColor
	switch set, named := hints.Get(setHint); {
	case kind == SplitShared:
		color = r.colorOf(r.self(), machine)
	case kind == SplitUnguided:
		color = c.unguidedColor(hints)
	case kind == SplitResource && named:
		color = c.setColor(set)
	case kind != SplitNone:
		color = r.guidedColor(hints)
	}
	return c.Split(color, key)
}

func (r *Registry) guidedColor(hints *info.Info) int {
	name, _ := hints.Get(resourceHint)
	name = strings.TrimPrefix(strings.TrimSpace(name), resourceScheme)
	for i, kind := range &resources {
		if strings.EqualFold(name, kind.name) || strings.EqualFold(name, kind.alias) {
			return r.colorOf(r.self(), i)
		}
	}
	return NoColor
}

// unguidedColor also notes in hints which resource it chose.
func (c *Comm) unguidedColor(hints *info.Info) int {
	for i, kind := range &resources {
		color := c.Registry.colorOf(c.Registry.self(), i)
		for _, p := range c.Group.All() {
			if color != NoColor && c.Registry.colorOf(p, i) != color {
				if hints != nil {
					hints.Set(resourceHint, resourceScheme+kind.name)
				}
				return color
			}
		}
	}
	return NoColor
}

func (c *Comm) setColor(set string) int {
	switch r := c.Registry; {
	case c.Origin == &r.WorldModel:
		return NoColor // only sessions have process sets
	case strings.EqualFold(set, WorldSet):
		return r.jobColor(len(resources))
	case strings.EqualFold(set, SelfSet):
		return r.jobColor(len(resources), int(r.self()))
	}
	return NoColor
}

// colorOf names the one instance of a resource that a process of this job is confined to.
func (r *Registry) colorOf(p group.Proc, resource int) int {
	if int(p) >= r.P2P.JobSize() {
		return NoColor
	}
	card := r.P2P.Card(p)
	if card == nil {
		return NoColor // it is on another host, and so shares nothing with this process
	}
	instance := resources[resource].instance(card.Place)
	if instance == topology.Several {
		return NoColor
	}
	return r.jobColor(resource, r.P2P.HostOf(p), int(instance))
}

// jobColor hashes some numbers into a color. Jobs share no memory, so theirs differ.
func (r *Registry) jobColor(numbers ...int) int {
	hash := r.P2P.WorldContext()
	for _, n := range numbers {
		hash = child(hash, uint64(n))
	}
	return int(hash >> 1)
}

// Resources tells, for each kind of hardware, whether this process is confined to one instance.
func (r *Registry) Resources() *info.Info {
	confined := new(info.Info)
	for i, kind := range &resources {
		confined.Set(resourceScheme+kind.name, strconv.FormatBool(r.colorOf(r.self(), i) != NoColor))
	}
	return confined
}
