package diag

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// DeadlockHeadline opens the report of a deadlock.
func (s *Snapshot) DeadlockHeadline() string {
	if s.InDoubt {
		return "possible deadlock: every rank is blocked in MPI, but a signal could change that, so the job runs on"
	}
	return "deadlock: every rank is blocked in MPI, and nothing can complete"
}

// Lines puts the snapshot into words: what the ranks wait for, a cycle among them, and the messages
// that nearly fit.
func (s *Snapshot) Lines(name Namer) []string {
	var lines []string
	if cycle := s.cycle(); cycle != nil {
		lines = append(lines, describeCycle(cycle))
	}
	for _, statement := range s.Statements {
		if statement.Overfull > 0 {
			lines = append(lines, fmt.Sprintf("rank %d holds %d MiB of messages that it has not received, and its senders wait, as more would pass "+
				"ulimit -v, ulimit -d or half the host's memory; post the receives earlier", statement.Rank, statement.Overfull>>20))
		}
	}
	lines = append(lines, s.nearMisses()...)
	if slices.ContainsFunc(s.Statements, Statement.needsBuffering) {
		lines = append(lines, "--check buffers no standard send. If the job runs without it, it works only while its sends "+
			"are buffered, which MPI does not promise: post the receives first, or use MPI_Sendrecv.")
	}
	for i, line := range lines {
		lines[i] = "  " + Printable(line)
	}
	return append(s.byRanks(name), lines...)
}

func (s Statement) needsBuffering() bool {
	return s.Unbuffered && slices.ContainsFunc(s.Calls, func(c Call) bool {
		return c.Function != "MPI_Ssend" && slices.ContainsFunc(c.Operations, func(o Operation) bool { return o.Kind == Send })
	})
}

// byRanks gives alike ranks one entry. Ranks are alike if they have the same stack and wait for the
// same peers, or, if that merges more of them, for peers at the same distance.
func (s *Snapshot) byRanks(name Namer) (lines []string) {
	const fewestRelative = 3
	type wording struct {
		relative bool
		text     string
		site     Site
	}
	votes := map[wording]int{}
	for _, statement := range s.Statements {
		for _, c := range statement.Calls {
			votes[wording{false, c.describe(absolute), c.Site}]++
			votes[wording{true, c.describe(relative), c.Site}]++
		}
	}
	var alike rankGroups
	for _, statement := range s.Statements {
		for _, c := range statement.Calls {
			text, other := c.describe(absolute), c.describe(relative)
			if n := votes[wording{true, other, c.Site}]; n >= fewestRelative && n > votes[wording{false, text, c.Site}] {
				text = other
			}
			alike.add(statement.Rank, WithStack(text, name(c.Site)))
		}
	}
	for _, statement := range s.Statements {
		if statement.Remark != "" {
			alike.add(statement.Rank, []string{Printable(statement.Remark)})
		}
	}
	for _, group := range alike.list {
		entry := group.labelled()
		lines = append(append(lines, "  "+entry[0]), entry[1:]...)
	}
	return lines
}

func absolute(e Envelope) string {
	switch {
	case e.Peer == Any:
		return "any rank"
	case e.WorldPeer != e.Peer && e.WorldPeer != Any:
		return fmt.Sprintf("rank %d (%d in MPI_COMM_WORLD)", e.Peer, e.WorldPeer)
	}
	return "rank " + strconv.Itoa(e.Peer)
}

// relative counts round the communicator, the shorter way.
func relative(e Envelope) string {
	if e.Peer == Any || e.Size <= 0 {
		return absolute(e)
	}
	distance := ((e.Peer-e.Rank)%e.Size + e.Size) % e.Size
	if distance > e.Size/2 {
		distance -= e.Size
	}
	return fmt.Sprintf("rank%+d", distance)
}

func (e Envelope) tagAndComm() string {
	if e.Tag == Any {
		return " with any tag on " + e.Comm
	}
	return fmt.Sprintf(" with tag %d on %s", e.Tag, e.Comm)
}

func (c Call) describe(peer func(Envelope) string) string {
	var parts []string
	for _, o := range c.Operations {
		noun, rest := o.Name, ""
		switch {
		case o.Kind == Send:
			noun, rest = "a send", " to "+peer(o.Envelope)+o.tagAndComm()
		case o.Kind == Receive:
			noun, rest = "a receive", " from "+peer(o.Envelope)+o.tagAndComm()
		case o.Comm != "":
			rest = " on " + o.Comm
		}
		if !c.Own {
			rest = " for " + noun + rest
		}
		parts = append(parts, rest)
	}
	if c.More > 0 {
		parts = append(parts, fmt.Sprintf(" and %d more", c.More))
	}
	return c.Function + c.Detail + strings.Join(parts, ",")
}
