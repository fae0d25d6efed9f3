package datatype

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// bytesOf lists the displacement of each byte of a buffer's data.
func bytesOf(count int, t *Type) (displacements []int) {
	const origin = 1 << 20
	var cursor Cursor
	cursor.Reset(Buffer{Addr: origin, Count: count, Type: t})
	for cursor.Remaining() > 0 {
		at, _ := cursor.Next(1)
		displacements = append(displacements, int(at)-origin)
	}
	return displacements
}

func TestSectionPlacesEachByteAsFortranDoes(t *testing.T) {
	triple, _ := Contiguous(3, Int)
	backwards, _ := Indexed([]int{1, 2}, []int{3, 0}, Int)
	mixed, _ := Struct([]int{1, 1}, []int{0, 8}, []*Type{Short, Double})
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		element := []int{1, 4, 8, 12, 16}[random.IntN(5)]
		section, places, reach := NewSection(element), bytesOf(element, Byte), element
		for range 1 + random.IntN(3) {
			extent, stride := 1+random.IntN(4), reach*[]int{1, 1, 2, -1, -3}[random.IntN(5)]
			section.Repeat(extent, stride)
			slice := slices.Clone(places)
			for i := 1; i < extent; i++ {
				for _, place := range slice {
					places = append(places, place+i*stride)
				}
			}
			reach = extent * max(stride, -stride)
		}
		item := []*Type{Byte, Int, Double, DoubleInt, triple, backwards, mixed}[random.IntN(7)]
		count := random.IntN(len(places)/item.Extent() + 2)
		want := bytesOf(count, item)
		placed, err := section.Place(count, item)
		if count > 0 && slices.Max(want) >= len(places) {
			if err == nil {
				t.Fatalf("%+v took %d of %s", section, count, item.Label())
			}
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		for i, at := range want {
			want[i] = places[at]
		}
		if got := bytesOf(1, placed); !slices.Equal(got, want) {
			t.Fatalf("%d of %s in %+v lie at %v, want %v", count, item.Label(), section, got, want)
		}
	}
}
