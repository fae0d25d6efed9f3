package launch

import (
	"syscall"
	_ "unsafe" // for go:linkname

	"gompi/internal/hostname"
)

// This file is the MPIR Process Acquisition Interface, by which a parallel debugger learns the ranks'
// process ids. The debugger finds these variables by their C names.

// A procDesc is the interface's MPIR_PROCDESC.
type procDesc struct {
	host_name, executable_name *byte //nolint:revive // debuggers ask for these names
	pid                        int32
}

//go:linkname mpirProctable MPIR_proctable
var mpirProctable *procDesc

//go:linkname mpirProctableSize MPIR_proctable_size
var mpirProctableSize int32

//go:linkname mpirDebugState MPIR_debug_state
var mpirDebugState int32

// The debugger sets this to 1.
//
//go:linkname mpirBeingDebugged MPIR_being_debugged
var mpirBeingDebugged int32

// By being there, this says that mpiexec is not itself a rank.
//
//go:linkname mpirIAmStarter MPIR_i_am_starter
var mpirIAmStarter int32

// By being there, this says that the debugger need not attach to every rank to release it.
//
//go:linkname mpirPartialAttachOK MPIR_partial_attach_ok
var mpirPartialAttachOK int32

//go:linkname mpirBreakpoint MPIR_Breakpoint
//go:noinline
func mpirBreakpoint() {}

// publishRanks fills the process table, for a debugger that has started mpiexec or attaches later.
// While the debugger holds mpiexec at the breakpoint, nobody answers the ranks, so they wait in MPI_Init.
func publishRanks(ranks []*rank) {
	const spawned = 1
	table := make([]procDesc, len(ranks))
	here, _ := syscall.BytePtrFromString(hostname.Here())
	for i, r := range ranks {
		file, _ := syscall.BytePtrFromString(r.command.file)
		table[i] = procDesc{here, file, int32(r.pid)}
	}
	mpirProctable, mpirProctableSize, mpirDebugState = &table[0], int32(len(table)), spawned
	mpirIAmStarter, mpirPartialAttachOK = 1, 1 // or the linker would drop them
	if mpirBeingDebugged != 0 {
		mpirBreakpoint()
	}
}
