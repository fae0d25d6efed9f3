package file

import (
	"cmp"
	"math"
	"sort"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

// DisplacementCurrent, as a view's displacement, stands for where the shared pointer is.
const DisplacementCurrent = math.MinInt

// A View is the part of a file that a rank sees.
type View struct {
	Displacement    int
	Etype, Filetype *datatype.Type
	Representation  *Representation

	unit int            // the size of an etype in the file
	tile *datatype.Type // the filetype with the sizes that its elements have in the file
}

func newView(displacement int, etype, filetype *datatype.Type, r *Representation, mode Mode) (*View, error) {
	switch {
	case displacement < 0 && displacement != DisplacementCurrent:
		return nil, errs.New(errs.Arg, "the displacement is %d; it must not be negative", displacement)
	case !etype.Committed() || !filetype.Committed():
		return nil, errs.New(errs.Type, "commit the etype and the filetype before they make a view")
	case etype.Size() == 0 && filetype.Size() == 0 && tolerance.EmptyEtype.Tolerated():
		return &View{displacement, etype, filetype, r, 1, filetype}, nil
	case etype.Size() == 0:
		return nil, errs.New(errs.Type, "the etype holds no data")
	case filetype.Size()%etype.Size() != 0:
		return nil, errs.New(errs.Type, "a filetype of %d bytes is not made of etypes of %d", filetype.Size(), etype.Size())
	}
	if err := cmp.Or(checkOrder("etype", etype, mode), checkOrder("filetype", filetype, mode)); err != nil {
		return nil, err
	}
	unit, err := r.inFile(etype)
	if err != nil {
		return nil, err
	}
	tile, err := r.inFile(filetype)
	if err != nil {
		return nil, err
	}
	return &View{displacement, etype, filetype, r, unit.Size(), tile}, nil
}

// checkOrder gives the class that programs written for MPICH expect; the standard names none.
func checkOrder(role string, t *datatype.Type, mode Mode) error {
	switch {
	case t.Size() == 0 || t.TrueLB() >= 0 && t.Ascending(1):
	case t.TrueLB() < 0 || goesBack(t):
		return errs.New(errs.IO, "the displacements in the %s must not be negative or decrease", role)
	case !mode.has(ReadOnly):
		return errs.New(errs.IO, "parts of the %s overlap, which only MPI_MODE_RDONLY allows", role)
	}
	return nil
}

// goesBack reports whether some run of an item starts before the one that it follows.
func goesBack(t *datatype.Type) bool {
	var cursor datatype.Cursor
	cursor.Reset(datatype.Buffer{Count: 1, Type: t})
	for previous := mem.Addr(0); cursor.Remaining() > 0 && !t.Monotonic(); {
		start, _ := cursor.Next(t.Size())
		if start < previous {
			return true
		}
		previous = start
	}
	return false
}

func byteView() *View { return &View{0, datatype.Byte, datatype.Byte, native, 1, datatype.Byte} }

// SetView changes the view, and puts both pointers at its start. It is collective.
func (f *File) SetView(displacement int, etype, filetype *datatype.Type, representation string, in *info.Info) error {
	etype.Pin()
	filetype.Pin()
	var view *View
	r, err := f.service.representation(representation)
	if err != nil {
		if meant := predefinedInAnyCase(representation); meant != nil && tolerance.DatarepCase.Tolerated() {
			r, err = meant, nil
		}
	}
	if err = cmp.Or(f.Idle(), err); err == nil {
		view, err = newView(displacement, etype, filetype, r, f.mode)
	}
	if displacement == DisplacementCurrent && !f.mode.has(Sequential) {
		err = errs.New(errs.Arg, "MPI_DISPLACEMENT_CURRENT is only for files opened with MPI_MODE_SEQUENTIAL")
	}
	if err := f.agree(err, ""); err != nil {
		return err
	}
	position, err := f.advanceTogether(func(position int) int { return -position })
	if err == nil && displacement == DisplacementCurrent {
		view.Displacement, err = f.view.ByteOffset(position)
	}
	if err != nil {
		return err
	}
	f.view, f.position, f.partial = view, 0, 0
	return f.SetInfo(in)
}

// RefuseView is SetView for a rank whose arguments are too bad to be passed. All ranks fail.
func (f *File) RefuseView(invalid error) error { return f.agree(invalid, "") }

// View returns the current view, which the caller must not change.
func (f *File) View() *View { return f.view }

// walk returns the places of size bytes, from the etype at position on.
func (v *View) walk(position, size int) (w walk, err error) {
	switch {
	case position < 0 && (size > 0 || !tolerance.NegativeOffsetOfNothing.Tolerated()):
		return w, errs.New(errs.Arg, "the offset is %d; it must not be negative", position)
	case size == 0:
		return w, nil
	case v.tile.Size() == 0:
		return w, errs.New(errs.Type, "the view's filetype is empty, so it has no room for %d bytes", size)
	}
	if position <= (math.MaxInt-size)/v.unit {
		first, into := position*v.unit/v.tile.Size(), position*v.unit%v.tile.Size()
		if tiles, ok := v.tiles(first, (into+size-1)/v.tile.Size()+1); ok {
			w.cursor.Reset(tiles)
			w.cursor.Seek(into)
			w.left = size
			return w, nil
		}
	}
	return w, errs.New(errs.Arg, "%d bytes at offset %d of the view lie beyond the offsets that a file can have", size, position)
}

// tiles returns count copies of the filetype from the first on, if a file can hold them.
func (v *View) tiles(first, count int) (tiles datatype.Buffer, ok bool) {
	if first > v.tile.MaxCount()-count {
		return tiles, false
	}
	low, length := v.tile.Span(first + count)
	tiles = datatype.Buffer{Addr: mem.Addr(v.Displacement), Count: first + count, Type: v.tile}
	return tiles.Slice(first, count), v.Displacement+low >= 0 && length <= math.MaxInt-(v.Displacement+low)
}

// ByteOffset returns where in the file the etype at a position starts.
func (v *View) ByteOffset(position int) (int, error) {
	if position == 0 && v.tile.Size() == 0 {
		return v.Displacement, nil
	}
	w, err := v.walk(position, 1)
	if err != nil {
		return 0, err
	}
	offset, _ := w.peek()
	return offset, nil
}

// end returns the position of the first etype that starts at or after the end of a file.
func (v *View) end(fileSize int) int {
	beyond := func(position int) bool {
		offset, err := v.ByteOffset(position)
		return err != nil || offset >= fileSize
	}
	if v.tile.Size() == 0 {
		return 0
	}
	return sort.Search(math.MaxInt, beyond) // etypes that overlap can outnumber the bytes
}
