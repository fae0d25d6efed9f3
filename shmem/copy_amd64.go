package shmem

import (
	"github.com/klauspost/cpuid/v2"

	"gompi/internal/mem"
)

var haveVectorCopy = cpuid.CPU.Supports(cpuid.AVX2)

// The copies need n >= 128, and ranges that do not overlap. The streaming one also needs dst on a
// cache line, and has finished its stores when it returns.
func copyCached(dst, src mem.Addr, n int)
func copyFetching(dst, src mem.Addr, n int, then mem.Addr)
func copyPassing(dst, src mem.Addr, n int, then mem.Addr)
func copyStreaming(dst, src mem.Addr, n int)

// prefetchAll asks for the lines of n > 0 bytes, as fast as the processor takes such requests.
func prefetchAll(at mem.Addr, n int)

// prefetch asks for a line without waiting for it.
func prefetch(at mem.Addr)

// cycles reads the time-stamp counter once all earlier stores are done.
func cycles() int
