package file

import (
	"fmt"
	"strconv"
	"strings"

	"gompi/core/info"
)

// A stripe is a whole number of pages, and no more than largestStripe.
const (
	stripeUnit    = 4 << 10
	largestStripe = 256 << 20
)

// hints are the standard's hints that gompi uses. Any other, and a bad value, is ignored.
type hints struct {
	buffering   bool // collective_buffering
	stripe      int  // cb_buffer_size
	aggregators int  // cb_nodes
	permissions int  // file_perm
}

func defaultHints(stripe, ranks int) hints {
	// Writers of one file soon wait for each other, so most ranks of a large job are only clients.
	aggregators := max(min(ranks, 4), ranks/16)
	return hints{true, stripe &^ (stripeUnit - 1), aggregators, 0o666}
}

func (h *hints) update(in *info.Info, ranks int) {
	if on, found := in.Bool("collective_buffering"); found {
		h.buffering = on
	}
	if size, found := in.Int("cb_buffer_size"); found && size > 0 {
		h.stripe = min(max(size, stripeUnit), largestStripe) &^ (stripeUnit - 1)
	}
	if count, found := in.Int("cb_nodes"); found && count > 0 {
		h.aggregators = min(count, ranks)
	}
}

// updateAtOpen also takes the hints that matter only to a new file.
func (h *hints) updateAtOpen(in *info.Info, ranks int) {
	h.update(in, ranks)
	text, _ := in.Get("file_perm")
	if permissions, err := strconv.ParseUint(strings.TrimSpace(text), 8, 12); err == nil {
		h.permissions = int(permissions)
	}
}

// SetInfo takes new hints. It is collective.
func (f *File) SetInfo(in *info.Info) error {
	f.collectives.drain()
	f.hints.update(in, f.team.Size())
	f.comm.SetHints(in)
	return nil
}

// Info returns the hints in use. A name longer than limit is left out, since part of it would mislead.
func (f *File) Info(limit int) *info.Info {
	in := info.Of(
		"file_perm", fmt.Sprintf("%04o", f.hints.permissions),
		"collective_buffering", strconv.FormatBool(f.hints.buffering),
		"cb_buffer_size", strconv.Itoa(f.hints.stripe),
		"cb_nodes", strconv.Itoa(f.hints.aggregators),
	)
	if len(f.disk.name) <= limit {
		in.Set("filename", f.disk.name)
	}
	return f.comm.ReportMemoryKinds(in)
}
