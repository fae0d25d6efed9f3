package call

import (
	"slices"
	"strings"

	"gompi/core/comm"
)

// A Function is what holds for every call of one MPI function.
type Function struct {
	Name      string // such as MPI_Iallgatherv
	Operation string // the blocking form's name, in lower case and without MPI_, such as allgatherv
	Kind      Kind
	Form      Form
}

// A Form says when a call's work is done.
type Form uint8

// The forms. The last two return a request.
const (
	Blocking Form = iota
	Nonblocking
	Persistent
)

// Skips reports whether a collective involves no other rank, given a size that is 0 on all
// ranks or on none. Some ranks may then leave the call out: see tolerance.SkippedCollective. A
// persistent collective, or one between two groups, is run even if it is empty.
func (f Form) Skips(c *comm.Comm, size int) bool {
	return size == 0 && !c.Inter() && f != Persistent
}

// A Kind is a family of functions that move data in the same way.
type Kind uint8

// The kinds. Those from Constructor on are collective over a communicator, and those from Reduce on reduce.
const (
	Other Kind = iota
	PointToPoint
	Partitioned
	OnRequests
	OneSided
	Constructor
	Barrier
	Bcast
	Gather
	Scatter
	Allgather
	Alltoall
	NeighborAllgather
	NeighborAlltoall
	Reduce
	Allreduce
	ReduceScatter
)

var operations = [...]string{
	PointToPoint: `send ssend bsend rsend recv sendrecv sendrecv_replace probe mprobe mrecv comm_flush_buffer comm_detach_buffer`,
	Partitioned:  `psend precv`,
	OnRequests: `start startall cancel request_free wait waitall waitany waitsome test testall testany testsome
		request_get_status request_get_status_all request_get_status_any request_get_status_some`,
	OneSided: `put get accumulate get_accumulate fetch_and_op compare_and_swap`,
	Constructor: `cart_create cart_sub comm_accept comm_connect comm_create comm_dup comm_dup_with_info comm_spawn
		comm_spawn_multiple comm_split comm_split_type dist_graph_create dist_graph_create_adjacent file_open graph_create
		intercomm_create intercomm_merge win_allocate win_allocate_shared win_create win_create_dynamic`,
	Barrier:           `barrier`,
	Bcast:             `bcast`,
	Gather:            `gather gatherv`,
	Scatter:           `scatter scatterv`,
	Allgather:         `allgather allgatherv`,
	Alltoall:          `alltoall alltoallv alltoallw`,
	NeighborAllgather: `neighbor_allgather neighbor_allgatherv`,
	NeighborAlltoall:  `neighbor_alltoall neighbor_alltoallv neighbor_alltoallw`,
	Reduce:            `reduce`,
	Allreduce:         `allreduce scan exscan`,
	ReduceScatter:     `reduce_scatter reduce_scatter_block`,
}

// Describe returns the function that has a name in C.
func Describe(name string) *Function {
	plain := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(name, "MPI_"), "_c"))
	readings := []Function{
		{Operation: plain, Form: Blocking},
		{Operation: strings.TrimSuffix(plain, "_init"), Form: Persistent},
		{Operation: strings.Replace(plain, "i", "", 1), Form: Nonblocking},
		{Operation: strings.TrimPrefix(plain, "r"), Form: Nonblocking},
	}
	for _, f := range readings {
		for kind, list := range operations {
			if strings.Contains(list, f.Operation) && slices.Contains(strings.Fields(list), f.Operation) {
				return &Function{name, f.Operation, Kind(kind), f.Form}
			}
		}
	}
	return &Function{Name: name, Operation: plain}
}

// Collective reports whether all ranks of the communicator must call the function.
func (f *Function) Collective() bool { return f.Kind >= Constructor }

// Reduces reports whether the function is a collective reduction.
func (f *Function) Reduces() bool { return f.Kind >= Reduce }
