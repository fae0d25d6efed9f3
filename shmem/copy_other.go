//go:build !amd64

package shmem

import "gompi/internal/mem"

const haveVectorCopy = false

func copyCached(dst, src mem.Addr, n int)               { mem.Copy(dst, src, n) }
func copyFetching(dst, src mem.Addr, n int, _ mem.Addr) { mem.Copy(dst, src, n) }
func copyPassing(dst, src mem.Addr, n int, _ mem.Addr)  { mem.Copy(dst, src, n) }
func copyStreaming(dst, src mem.Addr, n int)            { mem.Copy(dst, src, n) }
func prefetch(mem.Addr)                                 {}
func prefetchAll(mem.Addr, int)                         {}
func cycles() int                                       { return int(Now()) }
