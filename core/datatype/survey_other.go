//go:build !amd64

package datatype

func (*survey) addMany([]int, int) int { return 0 }
func widenMany([]int, []int32) int     { return 0 }
