package render

import (
	"cmp"
	"slices"
	"time"

	"gompi/diag"
)

// Version is that of the page's data and of the trace. It stays while fields are only added.
const Version = 1

// A Summary is a job's profile. As JSON it is the page's data, with times in nanoseconds.
type Summary struct {
	Version   int        `json:"version"`
	Command   string     `json:"command"`
	Ranks     []Rank     `json:"ranks"`
	Functions []Function `json:"functions"` // the most time first
	// Flows holds layer, from, to, messages and bytes.
	Flows [][5]int `json:"flows"`
	// Sizes counts, for each layer, the messages whose size has that many bits.
	Sizes [diag.Layers][64]int `json:"sizes"`

	// The first release wrote neither of these. Both have the most time first.
	Sites []Site `json:"sites"`
	Waits []Wait `json:"waits"`
}

// A Rank is one's share. All is zero for one that sent no profile.
type Rank struct {
	Elapsed time.Duration `json:"elapsed"`
	InMPI   time.Duration `json:"mpi"`
	Waiting time.Duration `json:"waiting"`
}

// Totals sums calls over all ranks.
type Totals struct {
	Calls   int           `json:"calls"`
	Bytes   int           `json:"bytes"`
	Time    time.Duration `json:"time"`
	Waiting time.Duration `json:"waiting"`
}

func (t *Totals) add(other Totals) {
	*t = Totals{t.Calls + other.Calls, t.Bytes + other.Bytes, t.Time + other.Time, t.Waiting + other.Waiting}
}

func totalsOf(u *diag.Usage) Totals { return Totals{u.Calls, u.Bytes, u.Time, u.Waiting} }

// A Function sums all its calls.
type Function struct {
	Name string `json:"name"`
	Totals
}

// Summarize takes a profile, or nil, for each rank.
func Summarize(command string, profiles []*diag.Profile, name diag.Namer) *Summary {
	s := &Summary{Version: Version, Command: command, Ranks: make([]Rank, len(profiles)), Functions: []Function{}, Flows: [][5]int{}}
	functions := map[string]Totals{}
	for rank, p := range profiles {
		if p == nil {
			continue
		}
		s.Ranks[rank] = Rank{p.Elapsed, p.InMPI, p.Waiting}
		for _, u := range p.Usages {
			sum := functions[u.Function]
			sum.add(totalsOf(&u))
			functions[u.Function] = sum
		}
		for _, f := range p.Flows {
			s.Flows = append(s.Flows, [5]int{int(f.Layer), f.From, f.To, f.Messages, f.Bytes})
		}
		for layer := range p.Sizes {
			for bits, n := range p.Sizes[layer] {
				s.Sizes[layer][bits] += n
			}
		}
	}
	for name, sum := range functions {
		s.Functions = append(s.Functions, Function{name, sum})
	}
	slices.SortFunc(s.Flows, func(a, b [5]int) int { return slices.Compare(a[:], b[:]) })
	slices.SortFunc(s.Functions, func(a, b Function) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Name, b.Name)) })
	sites := nameSites(profiles, name)
	s.Sites, s.Waits = sites.list(), findWaits(profiles, sites)
	return s
}

// usages yields every usage of every rank, with the rank.
func usages(profiles []*diag.Profile) func(yield func(int, *diag.Usage) bool) {
	return func(yield func(int, *diag.Usage) bool) {
		for rank, p := range profiles {
			for i := 0; p != nil && i < len(p.Usages); i++ {
				if !yield(rank, &p.Usages[i]) {
					return
				}
			}
		}
	}
}
