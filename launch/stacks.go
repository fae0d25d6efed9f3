package launch

import (
	"cmp"
	"maps"
	"slices"

	"gompi/diag"
)

// failedAt notes the stack of a rank that is about to end. Often many ranks fail in the same place, so
// the stacks are printed together, once the job has had the time to end.
func (r *rank) failedAt(f diag.Failure) {
	l := r.launcher
	if l.failures == nil {
		l.failures = map[*job]diag.Failures{}
		l.after(2*(lastWords+failureGrace), l.printFailures)
	}
	if l.failures[r.job] == nil {
		l.failures[r.job] = diag.Failures{}
	}
	l.failures[r.job][r.number] = f
}

func (l *launcher) printFailures() {
	const most = 8
	for _, j := range slices.SortedFunc(maps.Keys(l.failures), func(a, b *job) int { return cmp.Compare(a.number, b.number) }) {
		paragraphs := l.failures[j].Paragraphs(l.siteNamer())
		for _, lines := range paragraphs[:min(len(paragraphs), most)] {
			sayLines(j.prefix()+lines[0], lines[1:])
		}
		if len(paragraphs) > most {
			say("%sranks failed in %s", j.prefix(), diag.Count(len(paragraphs)-most, "more place"))
		}
	}
	l.failures = nil
}
