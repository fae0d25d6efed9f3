package binding

import (
	"gompi/core/datatype"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// Many programs make a datatype for one message, free it, and make the same one at the next step.
// A freed type's memory cannot be used for another, since operations may still be reading it. But
// the type itself can be given out again, which allocates nothing and so stays behind the direct door.

// A constructorCall holds the arguments of a datatype's constructor.
type constructorCall struct {
	scalars
	arrays  [4]integers
	members handleArray // of a structure
}

type scalars struct {
	combiner datatype.Combiner
	form     largeCounts
	old      *datatype.Type
	numbers  [3]int
}

// A made is a type with a copy of the arguments that it was made from.
type made struct {
	scalars
	arrays  [4][]int
	members []*datatype.Type
	t       *datatype.Type
}

// recentTypes is a set-associative cache, by a hash of the arguments.
var recentTypes [1 << recentTypeBits]struct {
	hashes [recentTypeWays]uint64
	ways   [recentTypeWays]made
	oldest int
}

const recentTypeBits, recentTypeWays = 5, 4

func init() { door.EmptyAtCollection(func() { clear(recentTypes[:]) }) }

// hash reads only the ends of long arrays.
func (c *constructorCall) hash() uint64 {
	const multiplier, head = 0x9e3779b97f4a7c15, 4
	sum := int(c.combiner) + int(mem.Of(c.old)) + c.numbers[0]<<8 + c.numbers[1]<<24 + c.numbers[2]<<40
	for k := range c.arrays {
		a := c.arrays[k]
		for i := range min(a.len(), head) {
			sum = sum*1021 + a.at(i).get()
		}
		if a.len() > head {
			sum = sum*1021 + a.at(a.len()-1).get() + a.len()<<32
		}
	}
	return uint64(sum) * multiplier
}

// available reports whether m is what the call would make, and the program has freed it.
func (m *made) available(c *constructorCall) bool {
	if m.t == nil || m.scalars != c.scalars || m.t.Name() != "" || datatypes.handleOf(m.t) != datatypes.null() {
		return false
	}
	for i := range c.arrays {
		if c.arrays[i].len()+len(m.arrays[i]) > 0 && !c.arrays[i].equals(m.arrays[i]) {
			return false
		}
	}
	for i, member := range m.members {
		if handle := c.members.at(i).get(); datatypes.glance(handle) != member && datatypes.find(handle) != member {
			return false
		}
	}
	return true
}

// make returns a freed type that was made from the same arguments, or else what construct makes of a
// copy of them. That runs behind the ordinary door.
func (c *constructorCall) make(construct func(*made) (*datatype.Type, error)) (t *datatype.Type, err error) {
	hash := c.hash()
	set := &recentTypes[hash>>(64-recentTypeBits)]
	for i := range set.ways {
		if m := &set.ways[i]; set.hashes[i] == hash && m.available(c) {
			m.t.Renew()
			return m.t, nil
		}
	}
	door.Ordinary(func() {
		door.Collect()
		m := &set.ways[set.oldest]
		*m, set.hashes[set.oldest], set.oldest = made{scalars: c.scalars}, hash, (set.oldest+1)%recentTypeWays
		for i := range c.arrays {
			if c.arrays[i].len() > 0 {
				m.arrays[i] = c.arrays[i].values()
			}
		}
		if t, err = construct(m); err == nil && c.form {
			t.MarkLarge()
		}
		m.t = t
	})
	return t, err
}
