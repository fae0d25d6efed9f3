package datatype

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSurveysAndWideningOfEveryLength(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 3))}
	for i := range 1000 {
		places := g.list(1+i/10, -3-i%10*20, 3+i%10*20)
		want := survey{low: slices.Min(places), high: slices.Max(places), gap: math.MaxInt}
		narrow, wide := make([]int32, len(places)), make([]int, len(places))
		for k, place := range places {
			if narrow[k] = int32(place); k > 0 {
				want.gap = min(want.gap, place-places[k-1])
			}
			if k > 0 && place-places[k-1] == 2 {
				want.touching++
			}
		}
		Widen(wide, narrow)
		require(t, expect("survey", surveyOf(places, 2), want), expect("widened", slices.Equal(wide, places), true))
	}
}
