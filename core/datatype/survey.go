package datatype

import (
	"math"
	"math/bits"
)

// A survey sums up a list of places.
type survey struct {
	low, high int
	gap       int // the least step from one place to the next
	touching  int // how many steps are of the length that was asked for
}

// surveyOf requires at least one place.
func surveyOf(places []int, length int) survey {
	s := survey{low: places[0], high: places[0], gap: math.MaxInt}
	places = places[s.addMany(places, length):]
	for i, place := range places[1:] {
		step := place - places[i]
		s.low, s.high, s.gap = min(s.low, place), max(s.high, place), min(s.gap, step)
		if step == length {
			s.touching++
		}
	}
	return s
}

// width returns how many bits a magnitude has.
func width(value int) int { return bits.Len(uint(value ^ value>>63)) }

// widest returns the greatest width among the values.
func widest(values []int) int {
	if len(values) == 0 {
		return 0
	}
	s := surveyOf(values, 0)
	return max(width(s.low), width(s.high))
}

// Widen converts a list of C's ints to the form that constructors take. Both have one length.
func Widen(wide []int, narrow []int32) {
	for i := widenMany(wide, narrow); i < len(narrow); i++ {
		wide[i] = int(narrow[i])
	}
}
