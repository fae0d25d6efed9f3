package binding

import (
	"strings"

	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/errs"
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

var splitTypes = enum[comm.SplitType]{"split type", errs.Arg, []choice[comm.SplitType]{
	{abi.Undefined, comm.SplitNone},
	{abi.CommTypeShared, comm.SplitShared},
	{abi.CommTypeHwGuided, comm.SplitGuided},
	{abi.CommTypeHwUnguided, comm.SplitUnguided},
	{abi.CommTypeResourceGuided, comm.SplitResource},
}}

func mpiCommCreate(c *comm.Comm, members *group.Group) (*comm.Comm, error) { return c.Create(members) }

func mpiCommCreateGroup(c *comm.Comm, members *group.Group, tag int) (*comm.Comm, error) {
	return c.CreateGroup(members, tag)
}

func mpiCommSplit(c *comm.Comm, color, key int) (*comm.Comm, error) { return c.Split(color, key) }

func mpiGetHwResourceInfo() *info.Info { return process.Comms.Resources() }

// The peer communicator, the remote leader and the tag matter only at the leader.
func mpiIntercommCreate(local *comm.Comm, leader int, peerHandle word, remoteLeader, tag int) (*comm.Comm, error) {
	return local.Connect(leader, func(mine comm.Introduction) (comm.Introduction, error) {
		peer, err := comms.arg(peerHandle)
		if err == nil {
			tag, err = tagArg(tag)
		}
		if err != nil {
			return comm.Introduction{}, err
		}
		return local.Introduce(mine, peer.Bridge(), remoteLeader, tag)
	})
}

func mpiIntercommMerge(c *comm.Comm, high bool) (*comm.Comm, error) { return c.Merge(high) }

// The remote group and leader matter only at the local leader.
func mpiIntercommCreateFromGroups(local *group.Group, leader int, remoteHandle word, remoteLeader int,
	tag string, hints *info.Info, first *errs.Scope,
) (*comm.Comm, error) {
	remote, err := groups.arg(remoteHandle)
	return process.IntercommCreateFromGroups(local, leader, remote, err, remoteLeader, tag, hints, first)
}

func stringTagArg(at word) (string, error) {
	tag := stringArg(at)
	if len(tag) > abi.MaxStringtagLen {
		return "", errs.New(errs.Arg, "stringtag has %d characters; the most is %d", len(tag), abi.MaxStringtagLen)
	}
	return tag, nil
}
