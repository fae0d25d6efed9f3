package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gompi/diag"
)

// Headline says how much of the job's time went to MPI.
func (s *Summary) Headline() string {
	var all Rank
	var longest time.Duration
	for _, r := range s.Ranks {
		all = Rank{all.Elapsed + r.Elapsed, all.InMPI + r.InMPI, all.Waiting + r.Waiting}
		longest = max(longest, r.Elapsed)
	}
	return fmt.Sprintf("profile of %s over %s: %s of their time in MPI, %s waiting",
		diag.Count(len(s.Ranks), "rank"), duration(longest), percent(all.InMPI, all.Elapsed), percent(all.Waiting, all.Elapsed))
}

// The printed table shows at most so many rows of each kind. The page has the others.
const (
	printedFunctions = 6
	printedSites     = 6
	printedWaits     = 5
	printedRanks     = 8
)

// Table returns the lines that matter most: the functions and sites that took the most time, the
// longest waits, and how the ranks differ.
func (s *Summary) Table() []string {
	var inMPI time.Duration
	for _, f := range s.Functions {
		inMPI += f.Time
	}
	var lines []string
	for _, part := range [][]string{s.functionTable(inMPI), s.siteTable(inMPI), s.waitTable(inMPI), s.rankTable()} {
		if len(part) > 1 {
			lines = append(append(lines, ""), part...)
		}
	}
	return append(lines, "")
}

func (s *Summary) functionTable(inMPI time.Duration) []string {
	const row = "  %-*s %12v %10s %7s %10s %11s"
	shown := slices.Clone(s.Functions[:min(len(s.Functions), printedFunctions)])
	if rest := s.Functions[len(shown):]; len(rest) > 0 {
		others := Function{Name: diag.Count(len(rest), "other")}
		for _, f := range rest {
			others.add(f.Totals)
		}
		shown = append(shown, others)
	}
	width := len("function")
	for _, f := range shown {
		width = max(width, len(f.Name))
	}
	lines := []string{fmt.Sprintf(row, width, "function", "calls", "time", "of MPI", "waiting", "bytes")}
	for _, f := range shown {
		lines = append(lines, fmt.Sprintf(row, width, f.Name, f.Calls, duration(f.Time), percent(f.Time, inMPI), duration(f.Waiting), size(f.Bytes)))
	}
	return lines
}

// matters reports whether a time is worth a row.
func matters(part, inMPI time.Duration) bool { return part >= inMPI/50 }

// beside puts figures before the first of some lines, and indents the others as far.
func beside(figures string, lines []string) []string {
	for i, line := range lines {
		lines[i], figures = figures+line, strings.Repeat(" ", len(figures))
	}
	return lines
}

func (s *Summary) siteTable(inMPI time.Duration) []string {
	const row = "  %9s %7s %10v  "
	lines := []string{fmt.Sprintf(row, "time", "of MPI", "calls") + "call site"}
	for i, site := range s.Sites[:min(len(s.Sites), printedSites)] {
		if i == 0 || matters(site.Time, inMPI) {
			lines = append(lines, beside(fmt.Sprintf(row, duration(site.Time), percent(site.Time, inMPI), site.Calls), site.lines())...)
		}
	}
	return lines
}

func (s *Summary) waitTable(inMPI time.Duration) []string {
	const row = "  %9s %7s  "
	lines := []string{fmt.Sprintf(row, "time", "of MPI") + "who waited for whom"}
	for _, w := range s.Waits[:min(len(s.Waits), printedWaits)] {
		if matters(w.Time, inMPI) {
			call := diag.WithStack(w.Waiters+" waited for "+w.Late+" in "+w.Function, w.Stack)
			lines = append(lines, beside(fmt.Sprintf(row, duration(w.Time), percent(w.Time, inMPI)), call)...)
		}
	}
	return lines
}

// rankTable shows, of a large job, the ranks that waited least and most, and the median one.
func (s *Summary) rankTable() []string {
	const row = "  %-5v %10s %10s %7s %10s %7s%s"
	var ranks, silent []int
	for number, r := range s.Ranks {
		if r.Elapsed == 0 {
			silent = append(silent, number)
		} else {
			ranks = append(ranks, number)
		}
	}
	notes := make([]string, printedRanks)
	if len(ranks) > printedRanks {
		slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(s.Ranks[a].Waiting, s.Ranks[b].Waiting) })
		ranks = []int{ranks[0], ranks[len(ranks)/2], ranks[len(ranks)-1]}
		notes = []string{"  waited least", "  the median", "  waited most"}
	}
	lines := []string{fmt.Sprintf(row, "rank", "elapsed", "in MPI", "share", "waiting", "share", "")}
	for i, number := range ranks {
		r := s.Ranks[number]
		lines = append(lines, fmt.Sprintf(row, number, duration(r.Elapsed), duration(r.InMPI), percent(r.InMPI, r.Elapsed),
			duration(r.Waiting), percent(r.Waiting, r.Elapsed), notes[i]))
	}
	if len(silent) > 0 {
		lines = append(lines, "  "+diag.Ranks(silent)+" sent no profile")
	}
	return lines
}

func percent(part, whole time.Duration) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.1f us", d.Seconds()*1e6)
}

func size(bytes int) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, prefixes := float64(bytes)/1024, "KMGTPE"
	for ; value >= 1024; value /= 1024 {
		prefixes = prefixes[1:]
	}
	return fmt.Sprintf("%.1f %ciB", value, prefixes[0])
}
