// Package mem reaches memory that Go does not manage: the user's buffers, shared segments and the
// library's own scratch space. It lets the rest of the engine do without package unsafe.
//
// It is internal to gompi, and may change in any release.
package mem
