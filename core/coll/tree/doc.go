// Package tree says how the ranks of a collective are grouped. Packages coll and board both follow
// it, which is why a floating-point reduction has the same bits whichever of them computes it.
//
// Ranks are first divided by where they run (site.go). Parts that the machine does not tell apart,
// such as the cores of one cache, are halved again and again (halving.go). A Tree (tree.go) is that
// same grouping, with several halvings merged into each level.
//
// It is internal to gompi, and may change in any release.
package tree
