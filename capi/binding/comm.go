package binding

import (
	"strings"

	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/request"
	"gompi/core/tolerance"
)

var comms = objectsOf[comm.Comm](commFamily)

func destFast(w word, c *comm.Comm) (int, bool) { return w, uint(w) < uint(c.Peers.Size()) }
func rootFast(w word, c *comm.Comm) (int, bool) { return destFast(w, c) }

func sourceFast(w word, c *comm.Comm) (int, bool) {
	if w == abi.AnySource {
		return request.AnySource, true
	}
	return destFast(w, c)
}

func destArg(w word, c *comm.Comm) (int, error)   { return destAmong(w, c.Peers.Size()) }
func sourceArg(w word, c *comm.Comm) (int, error) { return sourceAmong(w, c.Peers.Size()) }
func rootArg(w word, c *comm.Comm) (int, error)   { return rootAmong(w, c.Peers.Size(), c.Inter()) }

func mpiCommRank(c *comm.Comm) int { return c.Rank }

func mpiCommSize(c *comm.Comm) int { return c.Size() }

func mpiCommGroup(c *comm.Comm) *group.Group { return c.Export(c.Group) }

func mpiCommTestInter(c *comm.Comm) bool { return c.Inter() }

func mpiCommRemoteSize(c *comm.Comm) (int, error) {
	switch {
	case c.Inter() || !tolerance.RemoteSizeOfIntra.Tolerated():
		return c.Peers.Size(), c.NeedInter()
	case tolerance.Current == tolerance.MPICH:
		return c.Size(), nil
	}
	return 0, nil
}

func mpiCommRemoteGroup(c *comm.Comm) (*group.Group, error) {
	if err := c.NeedInter(); err != nil {
		return nil, err
	}
	return c.Export(c.Peers), nil
}

func mpiCommCompare(a, b *comm.Comm) group.Relation { return a.Compare(b) }

func mpiCommSetName(c *comm.Comm, name string) { c.Name = objectName(name) }

// objectName is what the standard keeps of a name: as much as fits, less its trailing spaces.
func objectName(name string) string {
	return strings.TrimRight(name[:min(len(name), abi.MaxObjectName-1)], " ")
}

func mpiCommGetName(handle word, into text) (int, error) {
	return nameInto(into, &comms, handle, func(c *comm.Comm) string { return c.Name })
}

func mpiCommSetInfo(c *comm.Comm, hints *info.Info) { c.SetHints(hints) }

func mpiCommGetInfo(c *comm.Comm) *info.Info { return c.Hints() }

func mpiCommFree(c *comm.Comm) error {
	if err := deleteAttributes(c); err != nil {
		return err
	}
	c.Free()
	return nil
}
