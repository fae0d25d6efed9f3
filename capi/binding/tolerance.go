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
	preparations = append(preparations, func() { stubs[numberOf("MPI_Init_thread")] = tolerantInitThread })
}

// tolerantInitThread mends the arguments of MPI_Init_thread, and tells of that once there can be an observer.
func tolerantInitThread(f *frame) error {
	var shown []*tolerance.Habit
	required, provided := &f.Args[2], &f.Args[3]
	if _, unknown := threadLevels.arg(*required); unknown != nil && tolerance.UnknownThreadLevel.Applies() {
		*required, shown = min(max(*required, abi.ThreadSingle), abi.ThreadMultiple), append(shown, tolerance.UnknownThreadLevel)
	}
	if *provided == 0 && tolerance.NullProvided.Applies() {
		unread := borrowCells()
		defer unread.giveBack()
		*provided, shown = unread.address(0), append(shown, tolerance.NullProvided)
	}
	err := stubInitThread(f)
	for _, h := range shown {
		h.Tolerated()
	}
	return err
}
