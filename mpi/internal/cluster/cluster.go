package cluster

import (
	"errors"

	"gompi/core/session"
	"gompi/fabric"
)

// Open opens the network. Importing gompi/mpi/cluster replaces it.
var Open session.OpenProvider = func(func([]fabric.Interface) (int, error)) (fabric.Provider, error) {
	return nil, errors.New(`this Go program was built without libfabric; add import _ "gompi/mpi/cluster", and build it with cgo`)
}
