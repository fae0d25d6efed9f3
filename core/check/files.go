package check

import (
	"slices"
	"strings"

	"gompi/core/call"
	"gompi/core/datatype"
)

var fileCollectives = strings.Fields(`file_close file_preallocate file_seek_shared file_set_atomicity file_set_info
	file_set_size file_set_view file_sync`)

// enterFile checks a call on a file. A rank takes part in a collective one even if its arguments are invalid.
func (k *Checker) enterFile(c *call.Record, e *Errand) {
	name := c.Operation
	if slices.Contains(fileCollectives, name) || strings.HasSuffix(name, "_all") || strings.HasSuffix(name, "_ordered") || strings.HasSuffix(name, "_begin") {
		// Ranks may differ in how they give the offset.
		k.declare(c.File.Comm(), claim{Deed: k.deed(c.Name + " on a file"), Function: c.Name, Operation: strings.Replace(c.Operation, "_at", "", 1)})
	}
	data := &c.Send
	if c.Recv.N > 0 {
		data = &c.Recv
	}
	if c.Refused || data.Size() == 0 {
		return
	}
	b, etype := data.Block(0), c.File.View().Etype
	e.deed = k.deed(c.Name + " of " + amount(b))
	e.loans = k.loansOf(c, e.deed, e.deed)
	k.compareWithPending(e.loans)
	if etype.Basic() != datatype.Byte && etype.Size() > 0 { // a view of bytes matches any datatype
		view := datatype.Buffer{Type: etype}
		k.compareTypes(claim{Deed: e.deed.And("the view's etype is " + etype.Label())}.upTo(b, b.Size()), claim{}.upTo(view, b.Size()))
	}
}
