package info

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"gompi/core/errs"
)

// An Info maps keys to values, and remembers the order in which the keys were first set. The zero
// value is empty. A nil *Info, which stands for MPI_INFO_NULL, may be read and is empty too.
//
// The longest key and value differ between ABIs, so the C boundary checks them.
type Info struct {
	places map[string]int // in pairs
	pairs  []pair         // with holes where keys were deleted
	live   fenwick        // counts the pairs that are no holes
}

type pair struct {
	key, value string
	deleted    bool
}

// Of returns an Info that holds the given keys and values, which alternate.
func Of(keysAndValues ...string) *Info {
	in := new(Info)
	for p := range slices.Chunk(keysAndValues, 2) {
		in.Set(p[0], p[1])
	}
	return in
}

// Len returns the number of keys.
func (in *Info) Len() int {
	if in == nil {
		return 0
	}
	return len(in.places)
}

// Key returns the nth key.
func (in *Info) Key(n int) (string, error) {
	if n < 0 || n >= in.Len() {
		return "", errs.New(errs.Arg, "there is no key number %d: the info object has %d keys", n, in.Len())
	}
	return in.pairs[in.live.find(n)].key, nil
}

// All yields the keys and their values in order.
func (in *Info) All() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for i := 0; in != nil && i < len(in.pairs); i++ {
			if p := in.pairs[i]; !p.deleted && !yield(p.key, p.value) {
				return
			}
		}
	}
}

// Get returns the value of key.
func (in *Info) Get(key string) (value string, found bool) {
	if in != nil {
		if i, found := in.places[key]; found {
			return in.pairs[i].value, true
		}
	}
	return "", false
}

// Bool returns the value of key if it is "true" or "false", give or take spaces.
func (in *Info) Bool(key string) (value, found bool) {
	text, _ := in.Get(key)
	text = strings.TrimSpace(text)
	return text == "true", text == "true" || text == "false"
}

// Int returns the value of key if it is a decimal integer, give or take spaces.
func (in *Info) Int(key string) (value int, found bool) {
	text, _ := in.Get(key)
	value, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return 0, false
	}
	return value, true
}

// Set gives key a value. A key that is there already keeps its place.
func (in *Info) Set(key, value string) {
	if i, found := in.places[key]; found {
		in.pairs[i].value = value
		return
	}
	if in.places == nil {
		in.places = map[string]int{}
	}
	in.places[key], in.pairs = len(in.pairs), append(in.pairs, pair{key: key, value: value})
	in.live.push()
}

// Delete removes key.
func (in *Info) Delete(key string) error {
	if _, found := in.Get(key); !found {
		return errs.New(errs.InfoNokey, "the info object has no key %q", key)
	}
	i := in.places[key]
	delete(in.places, key)
	in.pairs[i] = pair{deleted: true}
	if in.live.clear(i); len(in.pairs) > 2*len(in.places) {
		*in = *in.Clone()
	}
	return nil
}

// Clone returns an independent copy, which is never nil.
func (in *Info) Clone() *Info {
	clone := new(Info)
	for key, value := range in.All() {
		clone.Set(key, value)
	}
	return clone
}
