package door

import "iter"

// A Map is the built-in map for code behind either door, with words as keys. The zero Map is empty.
//
// An entry lies at its key's home or after it, with no vacancy between, and at least half of all
// places are vacant.
type Map[K ~uint64 | ~uintptr, V any] struct {
	entries []entry[K, V]
	n       int
}

type entry[K, V any] struct {
	key   K
	value V
	taken bool
}

func (m *Map[K, V]) home(key K) int {
	return int(uint64(key) * 0x9e3779b97f4a7c15 >> 32 * uint64(len(m.entries)) >> 32)
}

// wrap relies on the number of places being a power of two.
func (m *Map[K, V]) wrap(i int) int { return i & (len(m.entries) - 1) }

// place returns where a key is, or else the vacancy for it.
func (m *Map[K, V]) place(key K) int {
	i := m.home(key)
	for m.entries[i].taken && m.entries[i].key != key {
		i = m.wrap(i + 1)
	}
	return i
}

// Get returns the value of a key, or the zero value.
func (m *Map[K, V]) Get(key K) (value V, found bool) {
	if m.n == 0 {
		return value, false
	}
	e := &m.entries[m.place(key)]
	return e.value, e.taken
}

// Set gives a key its value.
func (m *Map[K, V]) Set(key K, value V) {
	if m.n >= len(m.entries)/2 {
		m.grow()
	}
	e := &m.entries[m.place(key)]
	if !e.taken {
		m.n++
	}
	e.key, e.value, e.taken = key, value, true
}

func (m *Map[K, V]) grow() {
	old := m.entries
	m.entries = Make[entry[K, V]](max(2*len(old), 32))
	for _, e := range old {
		if e.taken {
			m.entries[m.place(e.key)] = e
		}
	}
}

// Delete removes a key, and reports whether it was there.
func (m *Map[K, V]) Delete(key K) bool {
	if m.n == 0 {
		return false
	}
	hole := m.place(key)
	if !m.entries[hole].taken {
		return false
	}
	for i := m.wrap(hole + 1); m.entries[i].taken; i = m.wrap(i + 1) {
		if m.wrap(i-m.home(m.entries[i].key)) >= m.wrap(i-hole) { // the hole would cut it off from its home
			m.entries[hole], hole = m.entries[i], i
		}
	}
	m.entries[hole] = entry[K, V]{}
	m.n--
	return true
}

// Values yields the values in no order. The map must not change meanwhile.
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, e := range m.entries {
			if e.taken && !yield(e.value) {
				return
			}
		}
	}
}
