package binding

import (
	"gompi/capi/abi"
	"gompi/internal/door"
	"gompi/internal/hostname"
)

func mpiGetVersion() (version, subversion int) { return abi.Version, abi.Subversion }

func mpiAbiGetVersion() (major, minor int) { return abi.AbiVersion, abi.AbiSubversion }

// These are ready beforehand, because a forked child cannot allocate.
var libraryVersion, processorName string

func init() {
	preparations = append(preparations, func() { libraryVersion, processorName = door.LibraryVersion(), hostname.Here() })
}

func mpiGetLibraryVersion(into text) int {
	return into.set(libraryVersion, abi.MaxLibraryVersionString)
}

func mpiGetProcessorName(into text) int { return into.set(processorName, abi.MaxProcessorName) }
