package placement

import (
	"fmt"
	"strings"
)

// SetIntel reads one of Intel MPI's settings, by the name that it has in -binding: pin, domain, map
// or order. threads is the value of OMP_NUM_THREADS, or 0.
func (p *Policy) SetIntel(name, value string, threads int) error {
	value = strings.ToLower(value)
	switch name {
	case "pin":
		p.Unbound = value == "0" || value == "off" || value == "no" || value == "disable"
		return nil
	case "domain":
		return p.setDomain(value, threads)
	case "map":
		entries, err := oneByOne(value)
		if err == nil {
			p.List = List{Entries: entries, Repeats: true}
		}
		return err
	case "order":
		if value == "bunch" || value == "compact" || value == "spread" {
			return nil
		}
	}
	return Ignored{name + "=" + value}
}

func (p *Policy) setDomain(value string, threads int) error {
	size, layout, _ := strings.Cut(value, ":")
	level := map[string]Level{
		"core": core, "cache1": core, "cache2": core, "cache3": l3cache, "cache": l3cache,
		"numa": numa, "socket": socket, "sock": socket, "node": host,
	}[size]
	if size != "omp" {
		threads, _ = parseCount(size)
	}
	switch {
	case layout != "" && layout != "compact":
		return Ignored{"the layout " + layout}
	case level != unset:
		p.Bind = level
	case threads > 0:
		p.Width, p.Threads = threads, true
	case size == "omp":
		p.Bind = host
	case size != "auto":
		return fmt.Errorf("%q is not one of auto, omp, core, cache3, numa, socket and node, or a count", value)
	}
	return nil
}
