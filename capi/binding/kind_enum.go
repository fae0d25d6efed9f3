package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
)

// A choice pairs one of the ABI's constants with what it means in core.
type choice[T comparable] struct {
	constant word
	value    T
}

// An enum is a kind whose argument is one of a few constants.
type enum[T comparable] struct {
	noun    string
	class   errs.Class
	choices []choice[T]
}

func (e *enum[T]) arg(w word) (value T, err error) {
	for _, c := range e.choices {
		if c.constant == w {
			return c.value, nil
		}
	}
	return value, errs.New(e.class, "%d is not a valid %s", w, e.noun)
}

// constant returns MPI_UNDEFINED for a value that has none.
func (e *enum[T]) constant(value T) word {
	for _, c := range e.choices {
		if c.value == value {
			return c.constant
		}
	}
	return abi.Undefined
}

func (e *enum[T]) out(at word, value T) error { return intOut(at, e.constant(value), narrow) }

type bitField interface {
	~int | ~uint | ~uint8 | ~uint16 | ~uint32
}

// A bitSet is a kind whose argument is any of a few constants joined by "or".
type bitSet[T bitField] enum[T]

func (b *bitSet[T]) arg(w word) (set T, err error) {
	rest := w
	for _, c := range b.choices {
		if rest&c.constant != 0 {
			set, rest = set|c.value, rest&^c.constant
		}
	}
	if rest != 0 {
		return set, errs.New(b.class, "%#x is not a valid %s: the bits %#x mean nothing", uint32(w), b.noun, uint32(rest))
	}
	return set, nil
}

func (b *bitSet[T]) out(at word, set T) error {
	joined := 0
	for _, c := range b.choices {
		if set&c.value != 0 {
			joined |= c.constant
		}
	}
	return intOut(at, joined, narrow)
}
