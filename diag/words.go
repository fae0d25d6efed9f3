package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Printable keeps names that the program chose from steering the terminal.
func Printable(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, line)
}

// Ranks turns an ascending list into "rank 3" or "ranks 0-2,5".
func Ranks(ranks []int) string {
	const mostRuns = 12
	var runs []string
	for first := 0; first < len(ranks); {
		if len(runs) == mostRuns {
			return fmt.Sprintf("ranks %s and %d more", strings.Join(runs, ","), len(ranks)-first)
		}
		last := first
		for last+1 < len(ranks) && ranks[last+1] == ranks[last]+1 {
			last++
		}
		run := strconv.Itoa(ranks[first])
		if last > first {
			run += "-" + strconv.Itoa(ranks[last])
		}
		runs, first = append(runs, run), last+1
	}
	if len(ranks) == 1 {
		return "rank " + runs[0]
	}
	return "ranks " + strings.Join(runs, ",")
}

// Count returns "1 error" or "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
