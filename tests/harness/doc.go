// Package harness builds gompi, and compiles and runs programs on it. The packages beside it that
// test gompi from outside use it.
//
// It is internal to gompi, and may change in any release.
package harness
