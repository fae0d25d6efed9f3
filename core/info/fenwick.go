package info

import "math/bits"

// A fenwick is a Fenwick tree over a list of ones and zeros, which finds the nth one in logarithmic
// time. Counting from 1, entry i holds the sum of the i&-i digits that end at i.
type fenwick []int

// push appends a one.
func (f *fenwick) push() {
	i, sum := len(*f)+1, 1
	for j := i - 1; j > i-i&-i; j -= j & -j {
		sum += (*f)[j-1]
	}
	*f = append(*f, sum)
}

// clear turns the one at an index into a zero.
func (f fenwick) clear(index int) {
	for i := index + 1; i <= len(f); i += i & -i {
		f[i-1]--
	}
}

// find returns the index of the one that has n others before it.
func (f fenwick) find(n int) (index int) {
	for step := 1 << bits.Len(uint(len(f))); step > 0; step /= 2 {
		if i := index + step; i <= len(f) && f[i-1] <= n {
			index, n = i, n-f[i-1]
		}
	}
	return index
}
