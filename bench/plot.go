package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
)

// The drawing's size, and the edges of the area that holds the curves.
const (
	plotWidth, plotHeight = 760, 400
	plotLeft, plotRight   = 76, 730
	plotTop, plotBottom   = 44, 350
)

// Okabe and Ito's colours, which colour-blind readers can tell apart.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}

// A plot draws a figure against a message size or a number of ranks.
type plot struct {
	title       string
	across      axis
	logarithmic bool
	text        func(y float64) string
	curves      []curve
}

type curve struct {
	name   string
	points []point
}

type point struct{ x, y float64 }

// An axis is logarithmic, and runs from its first tick to its last. It has 0 one doubling to the left of 1.
type axis struct {
	label string
	ticks []float64
	text  func(x float64) string
}

func (a axis) position(x float64) float64 {
	log := func(x float64) float64 { return math.Log2(max(x, 0.5)) }
	low, high := log(a.ticks[0]), log(a.ticks[len(a.ticks)-1])
	if low == high {
		return (plotLeft + plotRight) / 2
	}
	return plotLeft + (plotRight-plotLeft)*(log(x)-low)/(high-low)
}

// ticks returns at least two evenly spaced round values that enclose the curves.
func (p plot) ticks() (ticks []float64) {
	low, high := math.Inf(1), 1e-3
	for _, c := range p.curves {
		for _, at := range c.points {
			low, high = min(low, at.y), max(high, at.y)
		}
	}
	if p.logarithmic {
		for power := math.Floor(math.Log10(low)); power <= math.Floor(math.Log10(high))+1; power++ {
			ticks = append(ticks, math.Pow(10, power))
		}
		return ticks
	}
	step := math.Pow(10, math.Floor(math.Log10(high)))
	if high/step < 2 {
		step /= 5
	} else if high/step < 4 {
		step /= 2
	}
	for i := range int(high/step) + 2 {
		ticks = append(ticks, float64(i)*step)
	}
	return ticks
}

func (p plot) svg() []byte {
	var out bytes.Buffer
	label := func(x, y float64, attributes, text string) {
		fmt.Fprintf(&out, `<text x="%.0f" y="%.0f" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(text))
	}
	line := func(x1, y1, x2, y2 float64, attributes string) {
		fmt.Fprintf(&out, `<path d="M%.0f %.0fL%.0f %.0f" %s/>`+"\n", x1, y1, x2, y2, attributes)
	}
	ticks := p.ticks()
	low, high := ticks[0], ticks[len(ticks)-1]
	up := func(y float64) float64 {
		share := y / high
		if p.logarithmic {
			share = math.Log(y/low) / math.Log(high/low)
		}
		return plotBottom - share*(plotBottom-plotTop)
	}

	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">`+"\n", plotWidth, plotHeight)
	fmt.Fprintln(&out, `<rect width="100%" height="100%" fill="white"/>`)
	label(plotLeft, plotTop-18, `font-size="15" font-weight="bold"`, p.title)
	label((plotLeft+plotRight)/2, plotBottom+40, `text-anchor="middle"`, p.across.label)
	const grid = `stroke="#e4e4e4"`
	for _, y := range ticks {
		line(plotLeft, up(y), plotRight, up(y), grid)
		label(plotLeft-8, up(y)+4, `text-anchor="end"`, p.text(y))
	}
	across := p.across.position
	for _, x := range p.across.ticks {
		line(across(x), plotTop, across(x), plotBottom, grid)
		label(across(x), plotBottom+18, `text-anchor="middle"`, p.across.text(x))
	}
	for i := len(p.curves) - 1; i >= 0; i-- { // the first is drawn on top, and thickest
		stroke := fmt.Sprintf(`stroke="%s" stroke-width="%.1f"`, colours[i%len(colours)], max(3-1.5*float64(i), 1.5))
		fmt.Fprintf(&out, `<polyline fill="none" stroke-linejoin="round" %s points="`, stroke)
		for _, at := range p.curves[i].points {
			fmt.Fprintf(&out, "%.1f,%.1f ", across(at.x), up(at.y))
		}
		fmt.Fprintln(&out, `"/>`)
		if points := p.curves[i].points; len(points) == 1 { // a line through one point shows nothing
			fmt.Fprintf(&out, `<circle cx="%.1f" cy="%.1f" r="3" fill="none" %s/>`+"\n", across(points[0].x), up(points[0].y), stroke)
		}
		y := float64(plotTop + 18*(i+1))
		line(plotLeft+14, y, plotLeft+38, y, stroke)
		label(plotLeft+46, y+4, "", p.curves[i].name)
	}
	fmt.Fprintln(&out, "</svg>")
	return out.Bytes()
}
