package pmi

import (
	"encoding/binary"
	"errors"

	"gompi/internal/descriptor"
	"gompi/internal/hostname"
)

// Hosts returns the host of each rank. Hosts are numbered from 0 in the order of their first ranks.
// Every rank must call it, and once.
func (c *Client) Hosts() ([]int, error) {
	if c.Ours {
		return make([]int, c.Size), nil
	}
	if hosts := c.placement(); hosts != nil {
		return numberInOrder(hosts), nil
	}
	// Names alone can clash, and containers share the kernel's id.
	boot := descriptor.ReadFile("/proc/sys/kernel/random/boot_id")
	return c.compareHosts(hostname.Here() + " " + boot)
}

// compareHosts is Hosts for a launcher that does not say. Rank 0 reads where each rank is and tells
// the others, so that only one rank makes a request for each.
func (c *Client) compareHosts(here string) ([]int, error) {
	const hostKey, tableKey, width = "gompi-host", "gompi-hosts", 4
	err := errors.Join(c.Put(hostKey, here), c.Barrier())
	if c.Rank == 0 {
		names := make([]string, c.Size)
		for rank := 0; rank < c.Size && err == nil; rank++ {
			names[rank], err = c.Get(rank, hostKey)
		}
		var table []byte
		for _, host := range numberInOrder(names) {
			table = binary.BigEndian.AppendUint32(table, uint32(host))
		}
		err = errors.Join(err, c.Put(tableKey, string(table)))
	}
	if err != nil {
		return nil, err
	}
	if err := c.Barrier(); err != nil {
		return nil, err
	}
	table, err := c.Get(0, tableKey)
	hosts := make([]int, len(table)/width)
	for rank := range hosts {
		hosts[rank] = int(binary.BigEndian.Uint32([]byte(table[rank*width:][:width])))
	}
	return hosts, err
}

// numberInOrder gives equal names equal numbers, counting from 0 in the order in which they first come.
func numberInOrder[T comparable](names []T) []int {
	numbers, known := make([]int, len(names)), map[T]int{}
	for i, name := range names {
		if _, seen := known[name]; !seen {
			known[name] = len(known)
		}
		numbers[i] = known[name]
	}
	return numbers
}
