package coll

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
)

func (t *Team) checkRoot(root int) error {
	if uint(root) < uint(t.size) {
		return nil
	}
	return t.checkRootSlow(root)
}

func (t *Team) checkRootSlow(root int) error {
	switch {
	case t.Inter() && (root == Root || root == NoRoot):
		return nil
	case t.Inter():
		return errs.New(errs.Root, "root %d is not MPI_ROOT, MPI_PROC_NULL or a rank of the other group, which has %d", root, t.size)
	case root == Root || root == NoRoot:
		return errs.New(errs.Root, "MPI_ROOT and MPI_PROC_NULL are roots only on an intercommunicator")
	}
	return errs.New(errs.Root, "root %d is not a rank of the communicator, which has %d", root, t.size)
}

// checkPair checks the two buffers of a rank that both sends and receives. Only the first may be
// InPlace, and then the data is in the second.
func (t *Team) checkPair(optional, required datatype.Buffer) error {
	switch {
	case required.Addr == InPlace, optional.Addr == InPlace && t.Inter():
		return errInPlace()
	case optional.Addr == InPlace, t.Inter():
		return nil
	case optional.Addr.Add(optional.Type.TrueLB()) == required.Addr.Add(required.Type.TrueLB()) &&
		optional.Size() > 0 && required.Size() > 0 && !tolerance.AliasedBuffers.Tolerated():
		return errs.New(errs.Buffer, "the send and receive buffers are the same memory; pass MPI_IN_PLACE for one")
	}
	return nil
}

// checkRooted checks a gather or a scatter: every leaf's one block, and the root's many.
func (t *Team) checkRooted(one datatype.Buffer, many *Blocks, root int) error {
	if err := t.checkRoot(root); err != nil {
		return err
	}
	switch isRoot := t.IsRoot(root); {
	case isRoot && many.Addr == InPlace, !isRoot && root != NoRoot && one.Addr == InPlace:
		return errInPlace()
	case isRoot && !t.Inter():
		return t.checkPair(one, many.Block(root))
	}
	return nil
}

// own returns this rank's block, or in an inter team any block, for checkPair.
func (t *Team) own(b *Blocks) datatype.Buffer {
	if b.Addr == InPlace || t.Inter() {
		return datatype.Buffer{Addr: b.Addr}
	}
	return b.Block(t.Rank())
}

func errInPlace() error {
	return errs.New(errs.Buffer, "MPI_IN_PLACE is not allowed for this buffer on this rank or communicator")
}
