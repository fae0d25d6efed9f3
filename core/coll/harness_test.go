package coll

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
	"gompi/shmem/topology"
)

type env = map[string]string

// forcings are settings under which small jobs and short vectors reach every algorithm.
var forcings = map[string]env{
	"defaults": {},
	"flat":     {"BOARDS": "0", "FLAT_RANKS": "64", "SHORT": "1G"},
	"tree":     {"BOARDS": "0", "FLAT_RANKS": "0", "SHORT": "1G", "TINY": "1G"},
	"sliced":   {"BOARDS": "0", "FLAT_RANKS": "64", "SHORT": "0", "TINY": "0", "MIN_SLICE": "1", "MAX_SLICE": "200"},
	"whole":    {"BOARD_AFTER": "0", "CHUNK": "1K", "SHORT": "1G"},
	"board":    {"BOARD_AFTER": "0", "CHUNK": "1K", "SHORT": "0"},
	"deep":     {"BOARD_AFTER": "0", "CHUNK": "1K", "FAN_IN": "2", "SHORT": "64", "MIN_SLICE": "1", "FLAT_RANKS": "2", "GOMPI_EAGER_LIMIT": "100"},
	"halving":  {"BOARDS": "0", "FLAT_RANKS": "0", "SHORT": "0", "TINY": "8"},
	"mapped":   {"BOARD_AFTER": "0", "CHUNK": "1K", "SHORT": "16", "GOMPI_EAGER_LIMIT": "100"},
}

// A machine places the ranks of a job.
type machine struct {
	name  string
	hosts int
	place func(rank int) topology.Place
}

var (
	oversubscribed = machine{name: "this machine"}
	oneCache       = machine{"one cache", 1, func(int) topology.Place { return at(0, 0) }}
	machines       = []machine{
		oversubscribed,
		oneCache,
		{"uneven nodes", 1, func(rank int) topology.Place { return at(rank/5, rank/5*2+rank%5/3) }},
		{"alternating nodes", 2, func(rank int) topology.Place { return at(rank%2, rank%2) }},
		{"two sockets", 1, layout{1, 2, 2, 2, 2, true}.place},
		{"five hosts", 5, oneCache.place},
		{"a host for each", 100, oneCache.place},
	}
)

func at(node, l3 int) topology.Place {
	return topology.Place{Node: int32(node), Memory: topology.Several, L3: int32(l3), CPUs: 1}
}

func (m machine) job(ranks int, forcing env) p2ptest.Job {
	job := p2ptest.Job{Ranks: ranks, Place: m.place, Settings: env{"GOMPI_HOSTS": fmt.Sprint(max(m.hosts, 1))}}
	for name, value := range maps.All(forcing) {
		if !strings.HasPrefix(name, "GOMPI_") {
			name = "GOMPI_COLL_" + name
		}
		job.Settings[name] = value
	}
	return job
}

// A member is one rank of a test.
type member struct {
	*Team
	t                         *testing.T
	memory, private, mappable mem.Addr // the first is one of the others
	used                      int
}

const memberMemory = 16 << 20

func runTeam(t *testing.T, job p2ptest.Job, body func(m *member)) {
	t.Helper()
	job.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		team := NewPool(e).NewTeam(*world)
		memory := memtest.Alloc(t, memberMemory)
		body(&member{Team: team, t: t, memory: memory, private: memory})
		team.Free()
	})
}

// startOver has words hand out memory afresh, which the other ranks can map or not.
func (m *member) startOver(mappable bool) {
	if m.used, m.memory = 0, m.private; !mappable {
		return
	}
	if m.mappable == 0 {
		m.mappable, _ = m.pool.messages.Space.Alloc(memberMemory)
	}
	m.memory = m.mappable
}

// words returns zeroed memory that lasts until the member's used is reset.
func (m *member) words(n int) (mem.Addr, []uint64) {
	addr := m.memory.Add(m.used)
	m.used += 8 * n
	values := mem.Slice[uint64](addr, n)
	clear(values)
	return addr, values
}

func (m *member) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Errorf("rank %d: %v", m.Rank(), err)
	}
}

// finish completes a schedule as a nonblocking call does.
func finish(s *sched.Schedule, err error) error {
	if err != nil {
		return err
	}
	return s.Start().Finish()
}

// spaced returns a type of one element in every stride.
func spaced(t *testing.T, element *datatype.Type, stride int) *datatype.Type {
	t.Helper()
	if stride == 1 {
		return element
	}
	resized, err := datatype.Resized(element, 0, stride*element.Size())
	if err != nil {
		t.Error(err)
	}
	return resized
}
