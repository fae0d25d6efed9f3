package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/request"
)

// destAmong converts the rank of one of size peers, or MPI_PROC_NULL.
func destAmong(w word, size int) (int, error) {
	if uint(w) < uint(size) {
		return w, nil
	}
	return specialRank(w, size, false)
}

// sourceAmong is destAmong with MPI_ANY_SOURCE as well.
func sourceAmong(w word, size int) (int, error) {
	if uint(w) < uint(size) {
		return w, nil
	}
	return specialRank(w, size, true)
}

func specialRank(w word, size int, wildcard bool) (int, error) {
	switch {
	case w == abi.ProcNull:
		return request.ProcNull, nil
	case w == abi.AnySource && wildcard:
		return request.AnySource, nil
	}
	return 0, errs.New(errs.Rank, "there is no rank %d; the ranks are 0 to %d", w, size-1)
}

// rootAmong converts a root. On an intercommunicator it may be MPI_ROOT or MPI_PROC_NULL.
func rootAmong(w word, size int, inter bool) (int, error) {
	switch {
	case uint(w) < uint(size):
		return w, nil
	case inter && w == abi.Root:
		return request.Root, nil
	case inter && w == abi.ProcNull:
		return request.ProcNull, nil
	}
	return 0, errs.New(errs.Root, "the root is %d; the ranks are 0 to %d", w, size-1)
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

func tagArg(w word) (int, error) {
	if w < 0 {
		return 0, negative(errs.Tag, "the tag", w)
	}
	return w, nil
}

func anyTagArg(w word) (int, error) {
	if w == abi.AnyTag {
		return request.AnyTag, nil
	}
	return tagArg(w)
}
