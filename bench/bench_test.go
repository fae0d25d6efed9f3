package main

import (
	"encoding/xml"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestLeadIsTakenWithinRounds(t *testing.T) {
	// The machine slows tenfold during the second round. The medians alone would give a lead of 20.
	ours, near, far := series{1, 1, 10}, series{2, 20, 20}, series{30, 30, 300}
	if got := (result{ours, far, near}).lead(); got != 2 {
		t.Errorf("the lead is %v, want 2", got)
	}
	if got := cappedMean([]float64{1, 100}); math.Abs(got-2) > 1e-9 {
		t.Errorf("the capped mean is %v, want 2", got)
	}
}

func TestCliff(t *testing.T) {
	for after, want := range map[float64]bool{70: true, 95: false, 150: false, 200: true} {
		if text := cliff(4*kib, 6*kib, series{100}, series{after}); (text != "") != want {
			t.Errorf("100 ns and then %v ns gives %q", after, text)
		}
	}
}

func TestPlotKeepsNamesAsText(t *testing.T) {
	const name = `<b> & "c"`
	for _, logarithmic := range []bool{false, true} {
		p := plot{across: sizeAxis, logarithmic: logarithmic, text: timeText, curves: []curve{{name, []point{{0, 80}, {64 * mib, 3e6}}}}}
		var drawing struct {
			Texts []string `xml:"text"`
		}
		if err := xml.Unmarshal(p.svg(), &drawing); err != nil || !slices.Contains(drawing.Texts, name) {
			t.Errorf("the drawing has the texts %q: %v", drawing.Texts, err)
		}
		if ticks := p.ticks(); ticks[0] > 80 || ticks[len(ticks)-1] < 3e6 {
			t.Errorf("the ticks %v do not enclose the curve", ticks)
		}
	}
}

func TestRankCountsEndAtTheLastCore(t *testing.T) {
	for most, want := range map[int][]int{1: {2}, 2: {2}, 8: {2, 4, 8}, 48: {2, 4, 8, 16, 32, 48}} {
		counts := rankCounts(most)
		if !slices.Equal(counts, want) {
			t.Errorf("%d cores give %v, want %v", most, counts, want)
		}
		for _, ranks := range counts {
			if x := rankAxis(counts).position(float64(ranks)); !(x >= plotLeft && x <= plotRight) {
				t.Errorf("%d ranks of %d are drawn at %v", ranks, most, x)
			}
		}
	}
}

func TestDrawnCasesRepeatAndCanBeNamed(t *testing.T) {
	first, second, seen := dice{rand.New(rand.NewPCG(7, 0))}, dice{rand.New(rand.NewPCG(7, 0))}, map[string]bool{}
	for i := range 2000 {
		ranks := 2 + i%255
		name := first.draw(ranks)
		if again := second.draw(ranks); again != name || !caseName.MatchString(name) {
			t.Fatalf("one seed gives %q and %q, which should be one name that -case accepts", name, again)
		}
		seen[name] = true
	}
	if len(seen) < 1900 {
		t.Errorf("only %d of 2000 cases differ", len(seen))
	}
}

func TestPageChangesOnlyTheMarkedPart(t *testing.T) {
	const others = "$1\n<!-- bench group -->\nkept\n<!-- end -->\n"
	page := filepath.Join(t.TempDir(), "page.md")
	err := errors.Join(os.WriteFile(page, []byte(others+"<!-- bench pair -->\nold\n<!-- end -->"+others), 0o600),
		rewrite(page, "pair", []byte("\n| $1 |\n")))
	got, _ := os.ReadFile(page)
	if want := others + "<!-- bench pair -->\n\n| $1 |\n\n<!-- end -->" + others; err != nil || string(got) != want {
		t.Errorf("the page is %q, want %q: %v", got, want, err)
	}
}

func TestMissingFigureFailsTheRun(t *testing.T) {
	r := report{text: []byte("StarFFT_N=3\nFFT_N=1.5e3\n")}
	if got := r.number("FFT_N="); got != 1500 || r.faults != nil {
		t.Errorf("the figure is %v, want 1500: %v", got, r.faults)
	}
	if r.number("PTRANS_time="); r.faults == nil {
		t.Error("a figure that is not there was read")
	}
}
