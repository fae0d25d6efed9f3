package tool

import (
	"strings"

	"gompi/internal/door"
)

// Counters describe a rank's traffic so far, and its queues now. Collectives' messages count too.
type Counters struct {
	MessagesSent, BytesSent         int
	MessagesReceived, BytesReceived int
	KernelCopies, SingleCopies      int
	Posted, Unexpected              int // the lengths of the queues
	UnexpectedBytes                 int // what the unexpected messages take, with their bookkeeping
}

func (t *Interface) declareVariables() {
	declare := func(name string, class Class, read func() int, help string) {
		t.Variables = append(t.Variables, &Variable{Label{name, help}, class, read})
	}
	declare("messages_sent", Counter, func() int { return t.counters.MessagesSent },
		"Messages that this rank has started to send, the library's own included.")
	declare("bytes_sent", Aggregate, func() int { return t.counters.BytesSent },
		"Bytes of data in the messages sent.")
	declare("messages_received", Counter, func() int { return t.counters.MessagesReceived },
		"Messages that have met their receives on this rank, the library's own included.")
	declare("bytes_received", Aggregate, func() int { return t.counters.BytesReceived },
		"Bytes of data in the messages received.")
	declare("kernel_copies", Counter, func() int { return t.counters.KernelCopies },
		"Times that the kernel copied a message straight from its sender.")
	declare("single_copies", Counter, func() int { return t.counters.SingleCopies },
		"Messages that this rank has read straight from a mapping of their senders' buffers.")
	declare("posted_queue_length", Level, func() int { return t.counters.Posted },
		"Receives that are waiting for a message.")
	declare("unexpected_queue_length", Level, func() int { return t.counters.Unexpected },
		"Messages that are waiting for a receive.")
	declare("unexpected_queue_bytes", Level, func() int { return t.counters.UnexpectedBytes },
		"Memory taken by the messages that are waiting for a receive.")
	declare("garbage_collections", Counter, door.Collections,
		"Times that the library has collected its own garbage, for which a call had to wait.")
}

func (t *Interface) declareEvents() {
	declare := func(name, fields, help string) *Event {
		e := &Event{Label: Label{name, help}, Fields: &Enum{name, strings.Fields(fields)}, source: t.Sources[0]}
		t.Events = append(t.Events, e)
		return e
	}
	t.MessageHeld = declare("message_held", "source tag bytes",
		"A message came before its receive, and joined the unexpected queue.")
	t.FileAccess = declare("file_access", "writing bytes aggregated",
		"This rank's part of a read or a write of a file is complete.")
}

// A Category groups related things. Its members are indices into the Interface's lists.
type Category struct {
	Label
	Controls, Variables, Events, Categories []int
}

func (t *Interface) declareCategories() {
	const messageHeld, fileAccess = 0, 1
	t.Categories = List[*Category]{
		{Label: Label{"gompi", "Everything."}, Categories: []int{1, 2, 3}},
		{Label: Label{"settings", "The GOMPI_* settings."}, Controls: t.Controls.indices()},
		{Label: Label{"messages", "Traffic, queues and the memory behind them."}, Variables: t.Variables.indices(), Events: []int{messageHeld}},
		{Label: Label{"files", "Reads and writes."}, Events: []int{fileAccess}},
	}
}
