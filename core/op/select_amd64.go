package op

import (
	"math"

	"github.com/klauspost/cpuid/v2"

	"gompi/core/datatype"
	"gompi/internal/mem"
)

//go:generate go run ./kernelgen

// wideFrom is the size in bytes from which the assembly loops use AVX-512.
var wideFrom = math.MaxInt

var instructions = "portable"

// Instructions names the kernels in use: "AVX-512", "AVX2" or "portable".
func Instructions() string { return instructions }

func init() {
	realKernels[datatype.FormatFloat80][sum] = foldSumX87
	realKernels[datatype.FormatFloat80][prod] = foldProdX87
	realKernels[datatype.FormatFloat80][minimum] = foldMinX87
	realKernels[datatype.FormatFloat80][maximum] = foldMaxX87

	if !cpuid.CPU.Supports(cpuid.AVX2, cpuid.F16C) {
		return
	}
	instructions = "AVX2"
	installVectorKernels()
	if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW) {
		// Some processors pause or slow down to wake their wide units, which a short array does not repay.
		instructions, wideFrom = "AVX-512", 1024
	}
}

func loopSumX87(dst, left, right mem.Addr, n int)
func loopProdX87(dst, left, right mem.Addr, n int)
func loopMinX87(dst, left, right mem.Addr, n int)
func loopMaxX87(dst, left, right mem.Addr, n int)

func foldSumX87(dst, left, right mem.Addr, n int)  { loopSumX87(dst, left, right, n) }
func foldProdX87(dst, left, right mem.Addr, n int) { loopProdX87(dst, left, right, n) }
func foldMinX87(dst, left, right mem.Addr, n int)  { loopMinX87(dst, left, right, n) }
func foldMaxX87(dst, left, right mem.Addr, n int)  { loopMaxX87(dst, left, right, n) }
