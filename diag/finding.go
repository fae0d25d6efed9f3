package diag

import "strings"

// A Severity says how bad a finding is.
type Severity int

// The severities.
const (
	Warning Severity = iota // it works, here and in other libraries
	Error                   // the job runs on, and fails when it ends
	Fatal                   // the job cannot run on
)

// A Finding is a bug that --check has found.
type Finding struct {
	Severity Severity
	Text     string
	Deeds    []Deed // the calls that show it
}

// A Deed is one rank's call.
type Deed struct {
	Rank int
	Text string
	Site Site
}

// And returns the deed with a detail added to its text.
func (d Deed) And(detail string) Deed {
	d.Text += " (" + detail + ")"
	return d
}

// Lines puts the finding into words. All but the first line are indented.
func (f *Finding) Lines(name Namer) []string {
	lines := []string{"error: " + Printable(f.Text)}
	if f.Severity == Warning {
		lines[0] = "warning: " + Printable(f.Text)
	}
	for _, d := range f.Deeds {
		lines = append(lines, WithStack("  "+Ranks([]int{d.Rank})+": "+d.Text, name(d.Site))...)
	}
	return lines
}

// Identity is the same for findings that differ only in their ranks, tags and sizes.
func (f *Finding) Identity() string {
	identity := f.Text
	for _, d := range f.Deeds {
		function, _, _ := strings.Cut(d.Text, " ")
		identity += "\x00" + function + string(d.Site)
	}
	return identity
}
