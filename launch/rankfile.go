package launch

import (
	"fmt"
	"strconv"
	"strings"

	"gompi/launch/placement"
)

// readRankFile reads Open MPI's lines, such as "rank 0=host slot=1:0-2".
func (p *parser) readRankFile(path string) error {
	type place struct{ host, slot string }
	places := map[int]place{}
	err := readLines(path, func(line string) error {
		words := append(joinedFields(line, "=:,;-"), "", "")
		number, host, _ := strings.Cut(words[1], "=")
		key, slot, _ := strings.Cut(words[2], "=")
		rank, err := strconv.Atoi(number)
		if len(words) != 5 || !among(words[0], "rank") || !among(key, "slot slots") || err != nil || rank < 0 {
			return fmt.Errorf("%.60q is not of the form: rank 0=host slot=0-3", line)
		}
		if _, seen := places[rank]; seen {
			return fmt.Errorf("rank %d has a line already", rank)
		}
		if err := checkHostName(strings.TrimPrefix(host, "+")); err != nil {
			return err
		}
		places[rank] = place{host, slot}
		return placement.CheckSlot(slot)
	})
	if err != nil {
		return err
	}
	p.placement.List, p.rankHosts = placement.List{Logical: true, Whole: true}, nil
	for rank := range max(len(places), 1) {
		place, found := places[rank]
		if !found {
			return fmt.Errorf("%s has no line for rank %d", path, rank)
		}
		p.placement.List.Entries, p.rankHosts = append(p.placement.List.Entries, place.slot), append(p.rankHosts, place.host)
	}
	return nil
}

// settleRankHosts replaces the list of hosts with that of the rank file, in which +n0 is the first of
// the list.
func (p *parser) settleRankHosts() error {
	if p.listedRanks() == 0 {
		return nil
	}
	var hosts []host
	for _, name := range p.rankHosts {
		if digits, relative := strings.CutPrefix(strings.ToLower(name), "+n"); relative {
			switch i, err := strconv.Atoi(digits); {
			case err == nil && 0 <= i && i < len(p.hosts):
				name = p.hosts[i].name
			case digits == "0":
				name = "localhost"
			default:
				return fmt.Errorf("the rank file names host %s, but --host and --hostfile name %d", name, len(p.hosts))
			}
		}
		hosts = withHost(hosts, host{name, 1})
	}
	p.hosts, p.perHost = hosts, 0
	return nil
}

// listedRanks returns the number of ranks in the rank file, or 0.
func (o *options) listedRanks() int {
	if !o.placement.List.Whole {
		return 0
	}
	return len(o.placement.List.Entries)
}
