package topo

import (
	"gompi/core/errs"
	"gompi/core/tolerance"
)

// An Edge of a distributed graph joins two ranks.
type Edge struct {
	Source, Destination, Weight int
	// Open says that the far end is None.
	Open bool
}

// CheckEdges returns an error unless edges fit a communicator of the given size.
func CheckEdges(edges []Edge, size int) error {
	for _, e := range edges {
		if low, high := min(e.Source, e.Destination), max(e.Source, e.Destination); high >= size || low < 0 && !e.Open {
			return errs.New(errs.Rank, "the edge from %d to %d leaves the communicator, which has %d ranks",
				e.Source, e.Destination, size)
		}
		if e.Weight < 0 && !tolerance.NegativeWeight.Tolerated() {
			return errs.New(errs.Arg, "the edge from %d to %d has weight %d; weights must not be negative",
				e.Source, e.Destination, e.Weight)
		}
	}
	return nil
}

// Distributed returns the view of a distributed graph from the rank that has these edges.
func Distributed(in, out []Edge, weighted bool) *Topology {
	t := &Topology{Weights: &Weights{Given: weighted}}
	for _, e := range in {
		t.Sources, t.Weights.In = append(t.Sources, e.Source), append(t.Weights.In, e.Weight)
	}
	for _, e := range out {
		t.Destinations, t.Weights.Out = append(t.Destinations, e.Destination), append(t.Weights.Out, e.Weight)
	}
	return t
}
