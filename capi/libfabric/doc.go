// Package libfabric is the Go side of capi/c/fabric.c, which loads libfabric. It gives package fabric its provider.
//
// It is internal to gompi, and may change in any release.
package libfabric
