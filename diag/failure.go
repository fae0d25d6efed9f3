package diag

import (
	"maps"
	"slices"
	"strings"
)

// A Failure says where a rank crashed, met a fatal error or called MPI_Abort.
type Failure struct {
	Cause string // such as "SIGSEGV" or "MPI_Send failed"
	Site  Site
}

// failureMark takes the version's place in the record of a Failure. C writes that record, perhaps in
// a signal handler, so it is simpler than the others: the cause, a null, and the site.
const failureMark = 0xff

// DecodeReport reads a record that a rank has sent.
func DecodeReport(record []byte) (*Report, error) {
	if len(record) == 0 || record[0] != failureMark {
		return Decode[Report](record)
	}
	cause, site, _ := strings.Cut(string(record[1:]), "\x00")
	return &Report{Failure: &Failure{cause, Site(site)}}, nil
}

// Failures holds the failures of one job, by rank.
type Failures map[int]Failure

// Paragraphs returns the lines of each distinct failure, which name the ranks that share it.
func (all Failures) Paragraphs(name Namer) (paragraphs [][]string) {
	var alike rankGroups
	for _, rank := range slices.Sorted(maps.Keys(all)) {
		alike.add(rank, WithStack(all[rank].Cause, name(all[rank].Site)))
	}
	for _, group := range alike.list {
		paragraphs = append(paragraphs, group.labelled())
	}
	return paragraphs
}
