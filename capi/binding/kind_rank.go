package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/request"
)

// destAmong converts the rank of one of size peers, or MPI_PROC_NULL.
func destAmong(w word, size int) (int, error) {
	if w == abi.ProcNull {
		return request.ProcNull, nil
	}
	return w, api.CheckRank(w, size)
}

func destFast(w word, c *comm.Comm) (int, bool) { return w, uint(w) < uint(c.Peers.Size()) }
func rootFast(w word, c *comm.Comm) (int, bool) { return destFast(w, c) }

func sourceFast(w word, c *comm.Comm) (int, bool) {
	if w == abi.AnySource {
		return request.AnySource, true
	}
	return destFast(w, c)
}

func destArg(w word, c *comm.Comm) (int, error) { return destAmong(w, c.Peers.Size()) }

func sourceArg(w word, c *comm.Comm) (int, error) {
	if w == abi.AnySource {
		return request.AnySource, nil
	}
	return destArg(w, c)
}

// rootArg takes MPI_ROOT and MPI_PROC_NULL on an intercommunicator.
func rootArg(w word, c *comm.Comm) (int, error) {
	switch {
	case w == abi.Root && c.Inter():
		return request.Root, nil
	case w == abi.ProcNull && c.Inter():
		return request.ProcNull, nil
	}
	return w, api.CheckRoot(w, c.Peers.Size())
}

// neighborOut stores MPI_PROC_NULL for a negative rank.
func neighborOut(at word, rank int) {
	if rank < 0 {
		rank = abi.ProcNull
	}
	intRef(at, narrow).store(rank)
}

// Every int that is not negative is a tag.
func tagFast(w word) (int, bool) { return w, w >= 0 }

func anyTagFast(w word) (int, bool) {
	if w == abi.AnyTag {
		return request.AnyTag, true
	}
	return tagFast(w)
}

func tagArg(w word) (int, error) { return w, api.CheckTag(w) }

func anyTagArg(w word) (int, error) {
	if w == abi.AnyTag {
		return request.AnyTag, nil
	}
	return tagArg(w)
}
