package binding

import (
	"gompi/capi/abi"
	"gompi/core/tolerance"
)

func init() {
	switch abi.Name {
	case "MPICH":
		tolerance.Current = tolerance.MPICH
	case "Open MPI":
		tolerance.Current = tolerance.OpenMPI
	}
}
