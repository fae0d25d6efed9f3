// Package tree says how ranks are grouped in collectives. Packages coll and board both follow it, so a
// floating-point reduction has the same bits whichever of them computes it.
//
// Like every Go package of gompi, it is internal and may change in any release.
package tree
