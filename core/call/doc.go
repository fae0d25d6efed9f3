// Package call describes MPI calls in the engine's own types, whatever language they were made in.
// A binding fills a Record for each call, and checking, profiling and the hang report read it.
// Nothing here allocates once a Function has been described, so records work behind the direct door.
//
// It is internal to gompi, and may change in any release.
package call
