package binding

import (
	"gompi/core/api"
	"gompi/core/session"
	"gompi/internal/door"
)

// A child that is forked after the first call may make the calls here, which only read, and which keep
// the direct door's rules. See capi/c/fork.c.

func init() {
	preparations = append(preparations, func() {
		queries := make([]func(*frame) error, len(functions))
		for number, f := range functions {
			queries[number] = queryStub(f.name)
		}
		door.OpenToChildren(queries)
	})
}

func queryStub(name string) func(*frame) error {
	switch name {
	case "MPI_Abi_get_version":
		return stubAbiGetVersion
	case "MPI_Comm_get_name":
		return stubCommGetName
	case "MPI_Comm_rank":
		return stubCommRank
	case "MPI_Comm_remote_size":
		return stubCommRemoteSize
	case "MPI_Comm_size":
		return stubCommSize
	case "MPI_Comm_test_inter":
		return stubCommTestInter
	case "MPI_Error_class":
		return stubErrorClass
	case "MPI_Error_string":
		return stubErrorString
	case "MPI_Finalized":
		return stubFinalized
	case "MPI_Get_address":
		return stubGetAddress
	case "MPI_Get_count":
		return stubGetCount
	case "MPI_Get_library_version":
		return stubGetLibraryVersion
	case "MPI_Get_processor_name":
		return stubGetProcessorName
	case "MPI_Get_version":
		return stubGetVersion
	case "MPI_Group_rank":
		return stubGroupRank
	case "MPI_Group_size":
		return stubGroupSize
	case "MPI_Initialized":
		return stubInitialized
	case "MPI_Is_thread_main":
		return stubIsThreadMain
	case "MPI_Query_thread":
		return stubQueryThread
	case "MPI_Type_get_extent":
		return stubTypeGetExtent
	case "MPI_Type_size":
		return stubTypeSize
	case "MPI_Finalize":
		return stubFinalizeChild
	}
	return nil
}

// stubFinalizeChild is for the exit handlers that a child inherits. The job is the parent's, and goes on.
func stubFinalizeChild(*frame) error {
	if process.Phase != api.Running {
		return process.NotRunning()
	}
	process.Stage, process.Phase = session.Finalized, api.Finished
	return nil
}
