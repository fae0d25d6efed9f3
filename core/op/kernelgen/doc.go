// Kernelgen writes package op's vector kernels for amd64 into the current directory. Run it with
// "go generate ./core/op".
//
// A kernel is a Go function that gives whole vectors to an assembly loop and the rest to the portable
// kernel, so a short array never pays for a call into assembly. The loop has an AVX2 and an AVX-512
// form, which differ only in their recipes (recipes.go).
//
// It is internal to gompi, and may change in any release.
package main
