package check

import (
	"hash/maphash"

	"gompi/core/datatype"
	"gompi/internal/mem"
)

var (
	seed = maphash.MakeSeed()
	// chunk is not on a stack, which may move.
	chunk = new([4096]byte)
)

// fingerprint returns a hash of a buffer's data, to tell whether it has changed.
func fingerprint(b datatype.Buffer) uint64 {
	if data, contiguous := b.Contiguous(); contiguous && b.Size() > 0 {
		return maphash.Bytes(seed, mem.Bytes(data, b.Size()))
	}
	var hash maphash.Hash
	var cursor datatype.Cursor
	hash.SetSeed(seed)
	cursor.Reset(b)
	for left := b.Size(); left > 0; left -= len(chunk) {
		n := min(left, len(chunk))
		cursor.Pack(mem.Of(chunk), n)
		_, _ = hash.Write(chunk[:n]) // it never fails
	}
	return hash.Sum64()
}
