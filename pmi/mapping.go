package pmi

import (
	"strconv"
	"strings"
)

// A process mapping lists the host of each rank, in this grammar:
//
//	mapping = "(vector" 1*("," item) ")"
//	item    = block / "[" block *("," block) "]x" times
//	block   = host / "(" first-host "," hosts "," ranks-on-each ")"
//
// It is cut off if it is too long. If it is too short, Slurm and older Hydras mean it to repeat from its
// first block that starts at host 0.

type block struct{ first, hosts, ranksEach int }

// parseMapping returns the host of each of size ranks, or nil if the text does not tell.
func parseMapping(text string, size int) []int {
	s := scanner{rest: strings.Join(strings.Fields(text), "")}
	hosts, again, bracketed := make([]int, 0, size), -1, false
	// repeat appends what has been listed since a rank, so many more times.
	repeat := func(from, times int) {
		for n := (len(hosts) - from) * times; n > 0 && len(hosts) < size; n, from = n-1, from+1 {
			hosts = append(hosts, hosts[from])
		}
	}
	for s.expect("(vector"); s.skip(","); {
		start, opened := len(hosts), s.skip("[")
		for next := true; next; next = opened && s.skip(",") {
			b := s.block()
			if b.first == 0 && again < 0 {
				again = len(hosts)
			}
			for k := 0; k < b.hosts*b.ranksEach && len(hosts) < size; k++ {
				hosts = append(hosts, b.first+k/b.ranksEach)
			}
		}
		if opened {
			s.expect("]x")
			repeat(start, s.count()-1)
			bracketed = true
		}
	}
	// A Hydra that writes brackets lists every rank, but for a fault that drops some after a bracket.
	if s.expect(")"); !bracketed {
		repeat(max(again, 0), size)
	}
	if s.failed || s.rest != "" || len(hosts) < size {
		return nil
	}
	return hosts
}

// A scanner takes the parts of a mapping from the front of a text.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) expect(prefix string) { s.failed = !s.skip(prefix) || s.failed }

func (s *scanner) number() int {
	rest := strings.TrimLeft(s.rest, "0123456789")
	n, err := strconv.ParseUint(s.rest[:len(s.rest)-len(rest)], 10, 31)
	s.rest, s.failed = rest, s.failed || err != nil
	return int(n)
}

func (s *scanner) count() int {
	n := s.number()
	s.failed = s.failed || n == 0
	return n
}

func (s *scanner) block() (b block) {
	if !s.skip("(") {
		return block{s.number(), 1, 1}
	}
	b.first = s.number()
	s.expect(",")
	b.hosts = s.count()
	s.expect(",")
	b.ranksEach = s.count()
	s.expect(")")
	return b
}
