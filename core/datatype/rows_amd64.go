package datatype

import (
	"github.com/klauspost/cpuid/v2"

	"gompi/internal/mem"
)

var haveAVX2 = cpuid.CPU.Supports(cpuid.AVX2)

// copyRows is copyStrided for blocks of more than 64 bytes. One loop for all of them takes a third
// off the time of rows of 100 or 200 bytes. By 1 KiB the caches set the pace, and it gains nothing.
func copyRows(dst mem.Addr, dstStride int, src mem.Addr, srcStride, size, count int) {
	if haveAVX2 && size <= 4096 && count > 0 {
		copyRowsAVX2(dst, dstStride, src, srcStride, size, count)
		return
	}
	copyRowsPortably(dst, dstStride, src, srcStride, size, count)
}

func copyRowsAVX2(dst mem.Addr, dstStride int, src mem.Addr, srcStride, size, count int)
