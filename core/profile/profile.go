package profile

import (
	"maps"
	"math/bits"
	"slices"
	"time"

	"gompi/core/progress"
	"gompi/diag"
	"gompi/shmem"
)

// A Recorder is one rank's.
type Recorder struct {
	meter   *progress.Meter
	started time.Time
	origin  time.Duration // started, on the clock that all ranks of the host share

	sums      diag.Profile
	functions map[string]*diag.Usage
	flows     map[diag.Flow]*diag.Flow // by a flow without its counts
	open      int                      // calls
	opened    Mark                     // when there came to be any

	// Timeline is nil unless the calls are traced.
	Timeline *Timeline
}

// New starts recording.
func New(engine *progress.Loop) *Recorder {
	return &Recorder{meter: engine.NewMeter(), started: time.Now(), origin: shmem.Now(),
		functions: map[string]*diag.Usage{}, flows: map[diag.Flow]*diag.Flow{}}
}

// A Mark is a reading of the time, and of the time spent waiting.
type Mark struct{ time, waiting time.Duration }

func (r *Recorder) mark() Mark {
	waiting := r.meter.Pause()
	return Mark{time.Since(r.started), waiting}
}

// Enter is called as a call begins.
func (r *Recorder) Enter() Mark {
	now := r.mark()
	if r.open++; r.open == 1 {
		r.opened = now
	}
	return now
}

// A Call is one that has ended.
type Call struct {
	Function string
	Polls    bool // programs call it in a loop
	Bytes    int
	Peer     int // in MPI_COMM_WORLD, or -1
}

// Leave is called as a call ends.
func (r *Recorder) Leave(entered Mark, c Call) {
	now := r.mark()
	if r.open--; r.open == 0 {
		r.sums.InMPI += now.time - r.opened.time
		r.sums.Waiting += now.waiting - r.opened.waiting
	}
	u := r.functions[c.Function]
	if u == nil {
		u = &diag.Usage{Function: c.Function}
		r.functions[c.Function] = u
	}
	u.Calls++
	u.Bytes += c.Bytes
	u.Time += now.time - entered.time
	u.Waiting += now.waiting - entered.waiting
	if r.Timeline != nil {
		r.Timeline.add(c, r.origin+entered.time, r.origin+now.time)
	}
}

// Move counts a message between two ranks of MPI_COMM_WORLD. Either is -1 if it is of another job.
func (r *Recorder) Move(layer diag.Layer, from, to, bytes int) {
	r.sums.Sizes[layer][bits.Len(uint(bytes))]++
	if from < 0 || to < 0 {
		return
	}
	key := diag.Flow{Layer: layer, From: from, To: to}
	if r.flows[key] == nil {
		r.flows[key] = new(key)
	}
	r.flows[key].Messages++
	r.flows[key].Bytes += bytes
}

// Profile returns the sums of the calls that have ended.
func (r *Recorder) Profile() *diag.Profile {
	p := r.sums
	p.Elapsed = time.Since(r.started)
	for _, name := range slices.Sorted(maps.Keys(r.functions)) {
		p.Functions = append(p.Functions, *r.functions[name])
	}
	for _, flow := range r.flows {
		p.Flows = append(p.Flows, *flow)
	}
	return &p
}
