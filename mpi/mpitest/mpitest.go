package mpitest

import (
	"context"
	"testing"
	"time"

	"gompi/mpi"
)

// Run calls main on so many ranks, and fails the test if one returns an error or if they deadlock. A job
// that is still running just before go test's -timeout fails too. The failure says where each rank waits.
func Run(t testing.TB, ranks int, main func(world *mpi.Comm) error) {
	t.Helper()
	ctx := t.Context()
	if t, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, limited := t.Deadline(); limited {
			const forTheReport = 3 * time.Second
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(forTheReport, time.Until(deadline)/2)))
			defer cancel()
		}
	}
	if err := mpi.RunLocal(ctx, ranks, main); err != nil {
		t.Fatal(err)
	}
}
