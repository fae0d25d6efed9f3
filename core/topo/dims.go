package topo

import (
	"math/bits"
	"slices"

	"gompi/core/errs"
	"gompi/core/tolerance"
)

// FillDims replaces the zeros in dims so that the product of all is nodes. The new sizes do not
// increase, and the largest and smallest of them are as close as they can be.
func FillDims(nodes int, dims []int) error {
	if nodes <= 0 {
		return errs.New(errs.Arg, "the number of nodes is %d; it must be positive", nodes)
	}
	rest, free := nodes, 0
	for d, extent := range dims {
		switch {
		case extent < 0:
			return errs.New(errs.Dims, "dimension %d has size %d; give a positive size, or 0 to have one chosen", d, extent)
		case extent == 0:
			free++
		case rest%extent != 0:
			return errs.New(errs.Dims, "%d nodes are not a multiple of the sizes given up to dimension %d", nodes, d)
		default:
			rest /= extent
		}
	}
	if free == 0 && rest != 1 {
		if tolerance.DimsOfFewerNodes.Tolerated() {
			return nil
		}
		return errs.New(errs.Dims, "the given sizes make %d nodes, not %d, and none is 0", nodes/rest, nodes)
	}
	factors := balance(rest, free)
	for d := range dims {
		if dims[d] == 0 {
			dims[d], factors = factors[0], factors[1:]
		}
	}
	return nil
}

// balance returns the most even way to write n as a product of k factors, largest first.
func balance(n, k int) []int {
	ones := slices.Repeat([]int{1}, k)
	if n == 1 {
		return ones
	}
	// Fewer than bits.Len(n) factors can exceed 1, which bounds the depth of the search.
	s := factorSearch{divisors: divisors(n), trial: make([]int, min(k, bits.Len(uint(n))))}
	s.extend(0, n, len(s.divisors))
	copy(ones, s.best)
	return ones
}

func divisors(n int) []int {
	var all []int
	for d := 1; d*d <= n; d++ {
		if n%d == 0 {
			all = append(all, d, n/d)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// A factorSearch visits the non-increasing factorizations in lexical order. It keeps the most even.
type factorSearch struct {
	divisors    []int
	trial, best []int
}

func spread(factors []int) int { return factors[0] - factors[len(factors)-1] }

// moreEven prefers the lesser spread, and then the larger small factors.
func moreEven(a, b []int) bool {
	if spread(a) != spread(b) {
		return spread(a) < spread(b)
	}
	i := len(a) - 1
	for i > 0 && a[i] == b[i] {
		i--
	}
	return a[i] > b[i]
}

// extend tries each way to make rest from trial[at:], using the first limit divisors.
func (s *factorSearch) extend(at, rest, limit int) {
	left := len(s.trial) - at
	if left == 0 {
		if s.best == nil || moreEven(s.trial, s.best) {
			s.best = slices.Clone(s.trial)
		}
		return
	}
	for i, factor := range s.divisors[:limit] {
		if rest%factor != 0 || !reaches(factor, left, rest) {
			continue
		}
		s.trial[at] = factor
		// To do as well, every later factor must be at least this large.
		if s.best != nil {
			if least := s.trial[0] - spread(s.best); least > 1 && reaches(least, left-1, rest/factor+1) {
				return
			}
		}
		s.extend(at+1, rest/factor, i+1)
	}
}

// reaches reports whether base to the given power is at least n.
func reaches(base, power, n int) bool {
	product := 1
	for ; power > 0 && product < n; power-- {
		product *= base
	}
	return product >= n
}
