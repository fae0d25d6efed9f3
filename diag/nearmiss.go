package diag

import "fmt"

// nearMisses describes the messages that would match a waiting receive but for one thing.
func (s *Snapshot) nearMisses() (lines []string) {
	const most = 6
	found := 0
	for _, receiver := range s.Statements {
		for _, c := range receiver.Calls {
			for _, o := range c.Operations {
				if o.Kind != Receive || receiver.Overfull > 0 {
					continue
				}
				if line := s.nearMiss(&receiver, o.Envelope); line != "" {
					if found++; found <= most {
						lines = append(lines, "near miss: "+line)
					}
				}
			}
		}
	}
	if found > most {
		lines = append(lines, fmt.Sprintf("and %d more near misses", found-most))
	}
	return lines
}

func (s *Snapshot) nearMiss(receiver *Statement, want Envelope) string {
	for _, m := range receiver.Held {
		if source, tag, comm := want.agreement(m); source && tag && !comm {
			return holds(receiver.Rank, m) + ", but waits on " + want.Comm
		} else if source && !tag && comm {
			return fmt.Sprintf("%s, but waits for tag %d", holds(receiver.Rank, m), want.Tag)
		} else if !source && tag && comm {
			return holds(receiver.Rank, m) + ", but waits for " + absolute(want)
		}
	}
	for _, other := range s.Statements {
		for _, m := range other.Held {
			if source, tag, comm := want.agreement(m); source && tag && comm && other.Rank != receiver.Rank {
				return fmt.Sprintf("%s, but it is rank %d that waits for one", holds(other.Rank, m), receiver.Rank)
			}
		}
	}
	return ""
}

func (e Envelope) agreement(m Envelope) (source, tag, comm bool) {
	return e.Peer == Any || e.WorldPeer == m.WorldPeer, e.Tag == Any || e.Tag == m.Tag, e.Context == m.Context
}

func holds(rank int, m Envelope) string {
	return fmt.Sprintf("rank %d has a message of %s from %s%s", rank, Count(m.Bytes, "byte"), absolute(m), m.tagAndComm())
}
