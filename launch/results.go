package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"gompi/diag"
	"gompi/diag/render"
	"gompi/internal/settings"
	"gompi/shmem"
)

const (
	defaultProfileFile = "gompi-profile.html"
	defaultTraceFile   = "gompi-trace.json"
)

// results is what --profile and --trace have gathered.
type results struct {
	profiles        []*diag.Profile // of the first job, by rank
	page, traceFile *os.File
	trace           *render.Trace
	began           time.Duration
}

// defaultResultFiles lets the settings do what the flags do.
func (o *options) defaultResultFiles(getenv func(string) string) {
	s, _ := settings.Load(getenv) // a bad value is reported elsewhere
	if s.Profile {
		o.profilePath = cmp.Or(o.profilePath, defaultProfileFile)
	}
	if s.Trace {
		o.tracePath = cmp.Or(o.tracePath, defaultTraceFile)
	}
}

// openResults makes the files before the job starts, so that no run is lost to a bad path.
func (l *launcher) openResults() (err error) {
	l.began = shmem.Now()
	if l.profilePath != "" {
		if l.page, err = os.OpenFile(l.profilePath, os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
			return fmt.Errorf("cannot write the profile: %w", err)
		}
	}
	if l.tracePath != "" {
		if l.traceFile, err = os.OpenFile(l.tracePath, os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
			return fmt.Errorf("cannot write the trace: %w", err)
		}
	}
	return nil
}

func (r *rank) measured(p *diag.Profile) {
	if l := r.launcher; l.page != nil && r.job.number == 0 {
		if l.profiles == nil {
			l.profiles = make([]*diag.Profile, r.job.Size)
		}
		l.profiles[r.number] = p
	}
}

func (r *rank) traced(t *diag.Timeline) {
	l := r.launcher
	if l.traceFile == nil {
		return
	}
	if l.trace == nil {
		l.trace = render.NewTrace(emptied(l.traceFile), l.began)
	}
	for i := range t.Spans {
		t.Spans[i].Start += r.clockOffset
		t.Spans[i].End += r.clockOffset
	}
	l.trace.Add(r.String(), r.job.firstRank+r.number, t)
	if t.Full {
		say("the trace of %v ends early, at its limit of %d calls", r, diag.MostSpans)
	}
}

// emptied drops an earlier run's result, now that there is a new one.
func emptied(file *os.File) *os.File {
	_ = file.Truncate(0) // a pipe or a device refuses, and has nothing to drop
	return file
}

// closeResults is called when every job has ended.
func (l *launcher) closeResults() {
	if l.page != nil {
		l.deliver("profile", l.page, l.profiles != nil, func() error {
			summary := render.Summarize(l.commandLine(), l.profiles, l.siteNamer())
			sayLines(summary.Headline(), summary.Table())
			page, err := summary.Page()
			if err == nil {
				_, err = emptied(l.page).Write(page)
			}
			return err
		})
	}
	if l.traceFile != nil {
		l.deliver("trace", l.traceFile, l.trace != nil, l.trace.Finish)
	}
	l.sumUpFindings()
}

func (l *launcher) deliver(noun string, file *os.File, gathered bool, write func() error) {
	if !gathered {
		if about, err := file.Stat(); err == nil && about.Mode().IsRegular() && about.Size() == 0 {
			_ = os.Remove(file.Name()) // at worst it stays, empty
		}
		say("there is no %s, as no rank reached MPI_Finalize", noun)
	} else if err := errors.Join(write(), file.Close()); err != nil {
		say("the %s was lost: %v", noun, err)
		l.status = max(l.status, statusFailed)
	} else {
		say("the %s is in %s", noun, file.Name())
	}
}

func (l *launcher) commandLine() string {
	var parts []string
	for _, p := range l.programs {
		parts = append(parts, strings.Join(slices.Concat([]string{"-n", fmt.Sprint(p.Count)}, p.Args), " "))
	}
	return "mpiexec " + strings.Join(parts, " : ")
}

// diagnosisFlags tell the ranks through their settings.
func diagnosisFlags() []flag {
	file := func(setting, fixed string, path func(*parser) *string) func(*parser, string) error {
		return func(p *parser, value string) error {
			if value == "" && fixed == "" {
				return errors.New("the file's name is empty")
			}
			*path(p) = cmp.Or(value, *path(p), fixed)
			return addVariable(&p.env, setting+"=1")
		}
	}
	profile, trace := func(p *parser) *string { return &p.profilePath }, func(p *parser) *string { return &p.tracePath }
	return []flag{
		{"--profile", "", "print where the time went, and write " + defaultProfileFile, file("GOMPI_PROFILE", defaultProfileFile, profile)},
		{"--profile-file", "FILE", "the same, with the page in FILE", file("GOMPI_PROFILE", "", profile)},
		{"--trace", "", "write a timeline for Perfetto to " + defaultTraceFile, file("GOMPI_TRACE", defaultTraceFile, trace)},
		{"--trace-file", "FILE", "the same, to FILE", file("GOMPI_TRACE", "", trace)},
	}
}
