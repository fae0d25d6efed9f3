package binding

import (
	"gompi/core/coll"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/progress"
	"gompi/core/request"
)

// A collective that every rank knows to be empty involves no other rank, so some may leave it out:
// see tolerance.SkippedCollective. A persistent one, or one between two groups, is run like any other.

// skips reports whether the collective is such, given a buffer that is empty on all ranks or on none.
func (c collective) skips(b datatype.Buffer) bool {
	return b.Size() == 0 && !c.Inter() && c.form != persistentForm
}

// skipsAll is skips for a buffer with a block for each rank.
func (c collective) skipsAll(blocks *coll.Blocks) bool {
	for rank := range max(blocks.Counts.Len(), 1) {
		if c.Inter() || blocks.Addr == coll.InPlace || !c.skips(blocks.Block(rank)) {
			return false
		}
	}
	return true
}

// skipsRooted is skips for a gather or a scatter. Where blocks vary, only the root could tell.
func (c collective) skipsRooted(one datatype.Buffer, many *coll.Blocks, varying bool, root int) bool {
	if c.Team.IsRoot(root) {
		return !varying && c.skipsAll(many)
	}
	return !varying && one.Type != nil && c.skips(one)
}

func (c collective) skip() (*request.Request, error) {
	tick(progress.Heavy)
	return c.Registry.P2P.Sent, nil
}

// skipReduction is skip, if the operation suits the datatype.
func (c collective) skipReduction(o *op.Op, t *datatype.Type) (*request.Request, error) {
	if _, err := o.Bind(t); err != nil {
		return nil, err
	}
	return c.skip()
}
