// Package harness builds gompi, and compiles and runs programs on it. The packages beside it that
// test gompi from outside use it.
//
// Like every Go package of gompi, it is internal and may change in any release.
package harness
