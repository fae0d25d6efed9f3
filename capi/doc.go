// Capi is the shared library's main package, and its only cgo. The C half of the library is in c/,
// which build.sh compiles apart and links in; the Go half starts in binding/.
//
// It is internal to gompi, and may change in any release.
package main
