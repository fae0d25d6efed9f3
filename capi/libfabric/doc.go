// Package libfabric is the Go side of capi/c/fabric.c, which loads libfabric. It gives package fabric its provider.
//
// Like every Go package of gompi, it is internal and may change in any release.
package libfabric
