// Package datatype describes where a message's bytes lie in memory, and moves them. Messages,
// collectives, windows and files all see the user's data as a [Buffer] and walk it with a [Cursor].
//
// A [Type] never holds its type map. It holds three summaries, each made from those of its parts
// when it is constructed, so that nothing recurses however deep types nest:
//
//   - bounds: the size, the extents and the order of the displacements (bounds.go);
//   - a layout: the runs of bytes, with adjacent ones merged and regular ones as loops (layout.go);
//   - a signature: the sequence of basic types, without their places (signature.go).
//
// Cursors move bytes with two kinds of loop: grids of equal blocks (grid.go), and lists (gather.go).
//
// Constructors copy their arguments, and take their memory from types that were freed (recycle.go).
//
// Constructors, buffers, cursors and a Type's accessors work behind the direct door. Recipes and
// conversions to other representations are ordinary Go.
//
// It is internal to gompi, and may change in any release.
package datatype
