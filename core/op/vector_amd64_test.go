package op

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"gompi/core/datatype"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

// awkward fills b with numbers of the given size, many of them zeros, extremes, infinities and NaNs.
func awkward(random *rand.Rand, b []byte, size int) {
	for at := 0; at+size <= len(b); at += size {
		number := b[at : at+size]
		fill, noisy := []byte{0, 0, 0xff}[random.IntN(3)], random.IntN(2) == 0
		for i := range number {
			if number[i] = fill; noisy {
				number[i] = byte(random.Uint32())
			}
		}
		if top := random.IntN(12); top < 6 {
			number[size-1] = []byte{0, 0x80, 0x7f, 0xff, 0x7c, 0xfc}[top]
			if size > 2 && top > 1 {
				number[size-2] |= []byte{0x80, 0xf0}[size/8]
			}
		}
	}
}

func TestVectorKernelsMatchPortableOnes(t *testing.T) {
	t.Log("instructions:", Instructions())
	thresholds := []int{math.MaxInt}
	if Instructions() == "AVX-512" {
		thresholds = append(thresholds, 0)
	}
	defer func(old int) { wideFrom = old }(wideFrom)
	for _, wideFrom = range thresholds {
		for format := range datatype.NumFormats {
			for c, portable := range portableKernels[format] {
				if portable != nil && format.Size() < 16 {
					compareKernels(t, realKernels[format][c], portable, format, builtIn[c])
				}
			}
		}
	}
}

// compareKernels tries every length that reaches some combination of the loops, at any alignment and
// with any aliasing, and compares all the memory around the arrays too.
func compareKernels(t *testing.T, kernel, portable Kernel, format datatype.Format, o *Op) {
	const room = 768
	random := rand.New(rand.NewPCG(uint64(format), uint64(o.code)))
	got, want := memtest.Alloc(t, 3*room), memtest.Alloc(t, 3*room)
	for n := range (room - 128) / format.Size() {
		left, right, dst := random.IntN(64), room+random.IntN(64), 2*room+random.IntN(64)
		dst = []int{dst, left, right}[random.IntN(3)]
		awkward(random, mem.Bytes(got.Add(left), n*format.Size()), format.Size())
		awkward(random, mem.Bytes(got.Add(right), n*format.Size()), format.Size())
		mem.Copy(want, got, 3*room)
		kernel(got.Add(dst), got.Add(left), got.Add(right), n)
		portable(want.Add(dst), want.Add(left), want.Add(right), n)
		if !bytes.Equal(mem.Bytes(got, 3*room), mem.Bytes(want, 3*room)) {
			t.Fatalf("%s on %d of format %d, wide from %d:\n got %x\nwant %x", o.name, n, format, wideFrom,
				mem.Bytes(got.Add(dst), n*format.Size()), mem.Bytes(want.Add(dst), n*format.Size()))
		}
	}
}

// The x87 has its own rule for choosing between two NaNs, so only the left operands include them.
func TestX87MatchesSoftware(t *testing.T) {
	const n = 100000
	random := rand.New(rand.NewPCG(1, 2))
	arrays := memtest.Alloc(t, 4*16*n)
	left, right, got, want := arrays, arrays+16*n, arrays+32*n, arrays+48*n
	for i := range 2 * n {
		exponent := []uint64{0, 60, 8150, 16350, 24540, 32766 - 69}[random.IntN(6)] + random.Uint64N(70)
		significand := random.Uint64()<<random.IntN(64)>>random.IntN(8) | 1<<63
		switch random.IntN(20) {
		case 0:
			exponent, significand = 0, significand>>(1+random.IntN(70))
		case 1:
			exponent, significand = 32767, choose(i < n && random.IntN(2) == 0, significand, 1<<63)
		}
		exponent = choose(significand >= 1<<63, max(exponent, 1), 0)
		*element[int128](left, i) = int128{significand, exponent | random.Uint64()<<15}
	}
	for _, c := range []code{sum, prod, minimum, maximum} {
		realKernels[datatype.FormatFloat80][c](got, left, right, n)
		portableKernels[datatype.FormatFloat80][c](want, left, right, n)
		for i := range n {
			if g, w := *element[int128](got, i), *element[int128](want, i); g != w {
				t.Fatalf("%s of %x and %x: the x87 gives %x, software %x", builtIn[c].name,
					*element[int128](left, i), *element[int128](right, i), g, w)
			}
		}
	}
}
