package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A call is one that c/drawn.c can make, with the options that suit it.
type call struct {
	names   string // separated by spaces, as are the forms
	forms   string
	blocks  int  // in a buffer; 0 means one for each rank
	reduces bool // so it has an operation, and no derived datatype
	inPlace bool // it may be
}

const (
	threeForms = "blocking nonblocking persistent"
	epochs     = "fence pscw lock flush"
	layouts    = "vector1 vector2 vector4 vector16 vector64 gathered ragged records subarray"
	memories   = "heap heap static fresh alloc"
)

// calls has a row for each equal share of the cases.
var calls = []call{
	{names: "send ssend any-source", forms: threeForms, blocks: 1},
	{names: "send sendrecv round-trip", forms: threeForms, blocks: 1},
	{names: "sendrecv replace bsend pack", blocks: 1},
	{names: "late-receive probe mprobe test", blocks: 1},
	{names: "one-way", blocks: 8},
	{names: "bcast bcast bcast barrier neighbor-allgather neighbor-alltoall", forms: threeForms, blocks: 2},
	{names: "gather gatherv scatter scatterv", forms: threeForms},
	{names: "allgather allgatherv alltoall alltoallv", forms: threeForms, inPlace: true},
	{names: "allreduce allreduce reduce", forms: threeForms, blocks: 1, reduces: true, inPlace: true},
	{names: "reduce-scatter reduce-scatter-block scan exscan", forms: threeForms, reduces: true, inPlace: true},
	{names: "put put get get accumulate get-accumulate", forms: epochs, blocks: 1},
}

const caseOptions = `A case of the part random is a call, then options. The first value of each is its default.

  form=blocking|nonblocking|persistent, or for one-sided calls fence|pscw|lock|flush
  bytes=N           for each peer; a multiple of the layouts' units, which are at most 64 elements
  of=byte|int|float|double
  op=sum|max|user   place=apart|in
  send=, receive=   contiguous|vector1|vector2|vector4|vector16|vector64|gathered|ragged|records|subarray
  types=kept|once   once makes and frees the datatypes for each call
  memory=heap|static|fresh|alloc   fresh is malloc for each call, and alloc is MPI_Alloc_mem
  offset=0          bytes added to the buffers' addresses
  buffers=1         how many take turns
`

var caseName = regexp.MustCompile(`^[a-z-]{1,24}(,[a-z]{1,8}=[a-z0-9]{1,11}){1,11}$`)

// Limits on a drawn case, so that its turn stays short on every library.
const (
	mostBytes    = 4 * mib // in a buffer
	mostElements = 1 << 16 // in a buffer with a derived datatype
)

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) word(words string) string {
	all := strings.Fields(words)
	return all[d.IntN(len(all))]
}

// size returns a multiple of unit up to most. Each doubling is as likely as the next, and some sizes
// are powers of two or just beside one, where libraries change their methods.
func (d dice) size(unit, most int) int {
	doublings := d.Float64() * math.Log2(float64(max(most/unit, 1)))
	if d.oneIn(4) {
		return unit * max(1, 1<<int(doublings)+d.IntN(3)-1)
	}
	return unit * int(math.Exp2(doublings))
}

// draw returns the name of a case.
func (d dice) draw(ranks int) string {
	c := calls[d.IntN(len(calls))]
	words := []string{d.word(c.names)}
	option := func(key string, value, usual any) {
		if value != usual {
			words = append(words, fmt.Sprint(key, "=", value))
		}
	}
	form := "blocking"
	if c.forms != "" && words[0] != "sendrecv" && words[0] != "round-trip" {
		form = d.word(c.forms)
	}
	option("form", form, "blocking")
	if words[0] == "barrier" {
		return strings.Join(append(words, "bytes=1"), ",")
	}

	element := d.word("byte int float double double")
	width := map[string]int{"byte": 1, "int": 4, "float": 4, "double": 8}[element]
	send, receive := "contiguous", "contiguous"
	if !c.reduces && d.oneIn(3) {
		send = d.word(layouts)
		receive = d.word("contiguous " + send + " " + send + " " + d.word(layouts))
		if d.oneIn(2) {
			send, receive = receive, send
		}
	}
	derived, unit, most := send != "contiguous" || receive != "contiguous", width, mostBytes
	if derived {
		unit, most = width*max(unitOf(send), unitOf(receive)), width*mostElements
	}
	option("bytes", d.size(unit, most/cmp.Or(c.blocks, ranks)), 0)
	option("of", element, "byte")
	if c.reduces {
		option("op", d.word("sum sum sum max user"), "sum")
	}
	if c.inPlace && d.oneIn(3) {
		option("place", "in", "apart")
	}
	option("send", send, "contiguous")
	option("receive", receive, "contiguous")

	memory := d.word(memories)
	if form == "persistent" && memory == "fresh" {
		memory = "heap"
	}
	option("memory", memory, "heap")
	if d.oneIn(2) {
		option("offset", width*d.IntN(64/width), 0)
	}
	if form != "persistent" && memory != "fresh" && d.oneIn(3) {
		option("buffers", 2+d.IntN(4), 1)
	}
	if form != "persistent" && derived && d.oneIn(4) {
		option("types", "once", "kept")
	}
	return strings.Join(words, ",")
}

// unitOf returns the number of elements of which a layout holds a multiple.
func unitOf(layout string) int {
	return max(1, map[string]int{"vector2": 2, "vector4": 4, "vector16": 16, "vector64": 64, "records": 4, "subarray": 32}[layout])
}
