package pmi

import (
	"fmt"
	"slices"
	"testing"
)

var mappings = map[string][]int{
	"(vector,(0,1,1))":                   {0, 0, 0, 0},
	"(vector,(0,2,1))":                   {0, 1, 0, 1},
	"(vector,(0,2,3))":                   {0, 0, 0, 1},
	"(vector,(7,1,1),(2,2,1))":           {7, 2, 3, 7},
	"(vector,(1,1,1),(0,1,2))":           {1, 0, 0, 0},
	"(vector,(0,2000000000,2000000000))": {0, 0, 0, 0},
	"(vector,0,(1,1,2))":                 {0, 1, 1, 0},
	"(vector,(0,1,2),1)":                 {0, 0, 1, 0},
	"(vector,[(0,2,1)]x2)":               {0, 1, 0, 1},
	"(vector,2,[0,1]x2000000000)":        {2, 0, 1, 0},
	"(vector,[1]x2,[0]x1,2)":             {1, 1, 0, 2},
	" ( vector , ( 0 , 2 , 2 ) ) ":       {0, 0, 1, 1},

	"": nil, "(vector)": nil, "(vector,())": nil, "(vector,(0,0,1))": nil, "(vector,[0]x3)": nil, "(vector,[0]x0,0,0,0)": nil,
	"(vector,0,0,0,0": nil, "(vector,0))": nil, "(vector,[[0]x2]x2)": nil, "(vector,-1)": nil, "(vector,(0,1,9999999999))": nil,
}

func TestMapping(t *testing.T) {
	for text, want := range mappings {
		if got := parseMapping(text, 4); !slices.Equal(got, want) {
			t.Errorf("%s gives %v; want %v", text, got, want)
		}
	}
}

func FuzzMappingTakesAnyText(f *testing.F) {
	for text := range mappings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if hosts := parseMapping(text, 7); hosts != nil && (len(hosts) != 7 || slices.Min(hosts) < 0) {
			t.Errorf("%q gives %v", text, hosts)
		}
	})
}

// Each byte makes an item of a mapping, and the ranks that it stands for.
func FuzzMappingMeansWhatItSays(f *testing.F) {
	f.Add([]byte("every kind of item\xc7\xff\x80"))
	f.Fuzz(func(t *testing.T, items []byte) {
		text, want := "(vector,0", []int{0}
		for _, b := range items {
			first, hosts, each, times := int(b&3), int(b>>2&3), int(b>>4&3)+1, int(b>>6)
			item, ranks := fmt.Sprint(first), []int{first}
			if hosts > 0 {
				item, ranks = fmt.Sprintf("(%d,%d,%d)", first, hosts, each), nil
				for host := range hosts {
					ranks = append(ranks, slices.Repeat([]int{first + host}, each)...)
				}
			}
			if times > 0 {
				item, ranks = fmt.Sprintf("[%s,9]x%d", item, times), slices.Repeat(append(ranks, 9), times)
			}
			text, want = text+","+item, append(want, ranks...)
		}
		if got := parseMapping(text+")", len(want)); !slices.Equal(got, want) {
			t.Errorf("%s) gives %v; want %v", text, got, want)
		}
	})
}
