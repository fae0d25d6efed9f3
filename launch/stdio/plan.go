package stdio

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gompi/shmem/topology"
)

const (
	stdout = iota
	stderr
)

// A Plan says where the ranks' standard streams lead. In the zero Plan no rank has input, and all
// write straight to the launcher's output.
type Plan struct {
	Readers topology.Set // the ranks that get standard input
	AllRead bool
	Writers topology.Set // the ranks whose output is kept; nil for all

	Tag       Pattern // starts each line
	Timestamp bool
	Merge     bool       // standard error goes where standard output does
	Files     [2]Pattern // for standard output and error; empty for the launcher's own
	Copy      bool       // what goes to a file goes to the launcher's output too
}

// SetReaders reads the value of Open MPI's --stdin or Intel MPI's -s.
func (p *Plan) SetReaders(text string) error {
	p.Readers, p.AllRead = nil, text == "all"
	if text == "all" || text == "none" {
		return nil
	}
	if rank, err := strconv.Atoi(text); err == nil && rank >= 0 {
		p.Readers = topology.Set{rank}
	} else if p.Readers, _ = topology.ParseSet(text); p.Readers == nil {
		return fmt.Errorf("%q is not a rank, a list of ranks such as 0-3,8, all or none", text)
	}
	return nil
}

// SetOutput reads the value of Open MPI 5's --output, as in tag,dir=logs:nocopy.
func (p *Plan) SetOutput(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		item, _, _ = cutQualifiers(item)
		word, path, _ := strings.Cut(item, "=")
		var err error
		switch word = strings.ToLower(word); {
		case word == "tag":
			p.Tag = "[%J,%r]<std%S>: "
		case abbreviates(word, "tag-d", "tag-detailed"):
			p.Tag = "[%J,%r][%h:%P]<std%S>: "
		case abbreviates(word, "tag-f", "tag-fullname"):
			p.Tag = "[%N,%r]<std%S>: "
		case word == "rank":
			p.Tag = "[%r]<std%S>: "
		case abbreviates(word, "time", "timestamp"):
			p.Timestamp = true
		case abbreviates(word, "merge", "merge-stderr-to-stdout"):
			p.Merge = true
		case abbreviates(word, "dir", "directory"):
			err = p.setFiles(path, "/%N/rank.%R/std%S")
		case abbreviates(word, "file", "filename"):
			err = p.setFiles(path, ".%N.%R.%S")
		case word != "" && word != "raw" && word != "nocopy":
			err = fmt.Errorf("%q is not one of tag, tag-detailed, tag-fullname, rank, timestamp, merge, dir=DIR and file=NAME", word)
		}
		if err != nil {
			return err
		}
	}
	if slices.Contains(strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return c == ',' || c == ':' }), "nocopy") {
		p.Copy = false
	}
	return nil
}

// SetDirectory reads the value of Open MPI 4's --output-filename, as in logs:nojobid,nocopy.
func (p *Plan) SetDirectory(text string) error {
	path, noCopy, noJob := cutQualifiers(text)
	layout := Pattern("/%J/rank.%R/std%S")
	if noJob {
		layout = "/rank.%R/std%S"
	}
	err := p.setFiles(path, layout)
	p.Copy = !noCopy
	return err
}

func (p *Plan) setFiles(path string, layout Pattern) error {
	if path == "" {
		return errors.New("the path is empty")
	}
	p.Files, p.Copy = [2]Pattern{literal(path) + layout, literal(path) + layout}, true
	return nil
}

// cutQualifiers removes the qualifiers from the end of a path, which may have colons of its own.
func cutQualifiers(text string) (path string, noCopy, noJob bool) {
	for {
		i := strings.LastIndexAny(text, ":,")
		qualifier := strings.ToLower(text[i+1:])
		if i < 0 || !slices.Contains([]string{"copy", "nocopy", "nojobid", "raw"}, qualifier) {
			return text, noCopy, noJob
		}
		text, noCopy, noJob = text[:i], noCopy || qualifier == "nocopy", noJob || qualifier == "nojobid"
	}
}

func abbreviates(word, shortest, full string) bool {
	return strings.HasPrefix(word, shortest) && strings.HasPrefix(full, word)
}

func (p *Plan) tag() Pattern {
	switch {
	case !p.Timestamp:
		return p.Tag
	case p.Tag == "":
		return "[%T]<std%S>: "
	}
	return "[%T]" + p.Tag
}

// A Division shares out a plan for a job that another launcher runs, where no process of ours stays to
// copy the output.
type Division struct {
	AtRank     Plan     // what a rank can arrange for itself as it starts
	Label      bool     // the launcher starts each line with its rank
	HydraFlags []string // what only Hydra can do
	Lost       []string // what nobody does
}

// Divide returns the plan's division. It leaves standard input to the caller.
func (p *Plan) Divide() (d Division) {
	d.AtRank = Plan{Writers: p.Writers, Merge: p.Merge}
	for stream, flag := range []string{"-outfile-pattern", "-errfile-pattern"} {
		if file := p.Files[stream]; file != "" && file.isHydras() && (p.Tag != "" || !file.differsByRank()) {
			d.HydraFlags = append(d.HydraFlags, flag, string(file))
		} else {
			d.AtRank.Files[stream] = file
		}
	}
	if p.Tag != "" && p.Tag.isHydras() {
		d.HydraFlags = append(d.HydraFlags, "-prepend-pattern", string(p.Tag))
	} else if d.Label = p.Tag != ""; p.Timestamp || d.Label && p.Tag != RankTag {
		d.Lost = append(d.Lost, "Open MPI's format of tags and times")
	}
	if p.Copy {
		d.Lost = append(d.Lost, "the copy of the files' lines on the launcher's output")
	}
	return d
}
