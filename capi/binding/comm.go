package binding

import (
	"strings"

	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/group"
	"gompi/core/info"
)

var comms = objectsOf[comm.Comm](commFamily)

func mpiCommRank(c *comm.Comm) int { return c.Rank }

func mpiCommSize(c *comm.Comm) int { return c.Size() }

func mpiCommGroup(c *comm.Comm) *group.Group { return c.Export(c.Group) }

func mpiCommTestInter(c *comm.Comm) bool { return c.Inter() }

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
