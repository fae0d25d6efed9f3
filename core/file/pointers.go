package file

import (
	"gompi/core/coll"
	"gompi/core/errs"
)

// A Whence says what a seek counts from.
type Whence int

// The origins of a seek.
const (
	FromStart Whence = iota
	FromCurrent
	FromEnd
)

// Position returns the individual pointer, in etypes.
func (f *File) Position() (int, error) { return f.position, f.mode.permitsSeeking() }

// SeekIndividual moves the individual pointer.
func (f *File) SeekIndividual(offset int, whence Whence) error {
	position, err := f.target(offset, whence, f.position)
	if err == nil {
		f.position, f.partial = position, 0
	}
	return err
}

// SharedPosition returns the shared pointer, in etypes.
func (f *File) SharedPosition() (int, error) { return f.shared.add(0) }

// SeekShared moves the shared pointer. It is collective, and fails on all ranks if one has found an
// argument invalid.
func (f *File) SeekShared(offset int, whence Whence, invalid error) error {
	if err := f.agree(invalid, "offset and origin", offset, int(whence)); err != nil {
		return err
	}
	return f.lead(func() error {
		current, err := f.shared.add(0)
		if err != nil {
			return err
		}
		position, err := f.target(offset, whence, current)
		if err != nil {
			return err
		}
		_, err = f.shared.add(position - current)
		return err
	})
}

// target returns where a seek leads.
func (f *File) target(offset int, whence Whence, current int) (int, error) {
	if err := f.mode.permitsSeeking(); err != nil {
		return 0, err
	}
	origin := 0
	switch whence {
	case FromCurrent:
		origin = current
	case FromEnd:
		size, err := f.disk.size()
		if err != nil {
			return 0, err
		}
		origin = f.view.end(size)
	}
	if origin+offset < 0 {
		return 0, errs.New(errs.Arg, "moving by %d from position %d leads outside the view", offset, origin)
	}
	return origin + offset, nil
}

// advanceInOrder moves the shared pointer past the etypes of all ranks, and returns where this
// rank's start. It is collective.
func (f *File) advanceInOrder(etypes int) (int, error) {
	f.collectives.drain()
	counts := make([]int, f.team.Size())
	if err := coll.AllgatherValues(f.team, []int{etypes}, counts); err != nil {
		return 0, err
	}
	var before, total int
	for rank, count := range counts {
		if total += count; rank < f.team.Rank() {
			before = total
		}
	}
	start, err := f.advanceTogether(func(int) int { return total })
	return start + before, err
}

// advanceTogether moves the shared pointer by a distance that depends on its position, and returns
// that position on every rank. No rank may be using the pointer.
func (f *File) advanceTogether(distance func(position int) int) (int, error) {
	var position int
	var err error
	if f.team.Rank() == 0 {
		if position, err = f.shared.add(0); err == nil {
			_, err = f.shared.add(distance(position))
		}
	}
	return f.greatest(err, position)
}
