package datatype

import "github.com/klauspost/cpuid/v2"

var haveAVX2 = cpuid.CPU.Supports(cpuid.AVX2)

// longestVectorBlock is the size beyond which the runtime's copy knows better.
const longestVectorBlock = 4096

func (g *grid) copy() {
	if haveAVX2 && g.size <= longestVectorBlock {
		copyGridAVX2(g)
		return
	}
	g.copyPortably()
}

func (g *gather) copy() {
	if haveAVX2 {
		gatherAVX2(g)
		return
	}
	g.copyPortably()
}

//go:noescape
func gatherAVX2(runs *gather)

//go:noescape
func copyGridAVX2(blocks *grid)
