package stdio

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"gompi/internal/hostname"
)

// A Source is a rank.
type Source struct {
	Job        int    // 0 for the one on the command line
	JobName    string // differs from run to run
	Rank, Size int
	pid        int
}

// A Pattern is a tag or a file's name, in which % and a letter stand for something about the rank.
type Pattern string

// hydraLetters are those that users may write. Open MPI's formats need the others.
const hydraLetters = "rgpht%"

// RankTag is the tag of --tag-output: [3] for rank 3, and [1.3] for rank 3 of the first spawned job.
const RankTag Pattern = "[%L] "

var started = time.Now()

// ParsePattern checks a pattern of Hydra's.
func ParsePattern(text string) (Pattern, error) {
	if !Pattern(text).isHydras() {
		return "", fmt.Errorf("in %q, each %% must be followed by r (rank), g (job), h (host), p (host's number), t (seconds) or %%", text)
	}
	return Pattern(text), nil
}

func (p Pattern) isHydras() bool {
	valid := true
	p.replace(func(letter string) string {
		valid = valid && letter != "" && strings.Contains(hydraLetters, letter)
		return ""
	})
	return valid
}

// differsByRank reports whether each rank gets a text of its own.
func (p Pattern) differsByRank() (differs bool) {
	p.replace(func(letter string) string {
		differs = differs || letter == "r" || letter == "R"
		return ""
	})
	return differs
}

func literal(text string) Pattern { return Pattern(strings.ReplaceAll(text, "%", "%%")) }

func (p Pattern) replace(value func(letter string) string) string {
	var text strings.Builder
	for rest := string(p); ; {
		before, after, found := strings.Cut(rest, "%")
		if text.WriteString(before); !found {
			return text.String()
		}
		letter := after[:min(1, len(after))]
		text.WriteString(value(letter))
		rest = after[len(letter):]
	}
}

func (p Pattern) expand(s Source, stream int) string {
	return p.replace(func(letter string) string {
		switch letter {
		case "r":
			return strconv.Itoa(s.Rank)
		case "g":
			return strconv.Itoa(s.Job)
		case "p":
			return "0"
		case "h":
			return hostname.Here()
		case "t":
			return strconv.Itoa(int(time.Since(started).Seconds()))
		case "L":
			return strings.TrimPrefix(fmt.Sprintf("%d.%d", s.Job, s.Rank), "0.")
		case "R":
			return fmt.Sprintf("%0*d", len(strconv.Itoa(s.Size)), s.Rank)
		case "J":
			return strconv.Itoa(s.Job + 1)
		case "N":
			return s.JobName
		case "P":
			return strconv.Itoa(s.pid)
		case "S":
			return [...]string{stdout: "out", stderr: "err"}[stream]
		case "T":
			return time.Now().Format(time.ANSIC)
		}
		return letter
	})
}
