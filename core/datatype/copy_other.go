//go:build !amd64

package datatype

func (g *grid) copy()   { g.copyPortably() }
func (g *gather) copy() { g.copyPortably() }
