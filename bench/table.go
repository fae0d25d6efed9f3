package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// table starts a section with a Markdown table.
func (b *bench) table(title, corner string, columns ...string) {
	fmt.Fprintf(b.out, "\n### %s\n\n", title)
	b.row(corner, columns...)
	fmt.Fprintf(b.out, "| --- |%s\n", strings.Repeat(" ---: |", len(columns)))
}

func (b *bench) row(label string, cells ...string) {
	fmt.Fprint(b.out, "|")
	for _, cell := range slices.Insert(cells, 0, label) {
		fmt.Fprintf(b.out, " %s |", strings.ReplaceAll(cell, "|", `\|`))
	}
	fmt.Fprintln(b.out)
}

// comparison starts a table whose rows are printed by compare.
func (b *bench) comparison(title string, libraries []*library) {
	b.table(title, "", append(names(libraries), "Lead")...)
}

func (b *bench) compare(label string, r result, text func(float64) string) {
	b.row(label, append(r.cells(text), leadText(r.lead()))...)
}

func (r result) cells(text func(float64) string) (cells []string) {
	for _, s := range r {
		cells = append(cells, text(s.median()))
	}
	return cells
}

func leadText(lead float64) string {
	if math.IsNaN(lead) || math.IsInf(lead, 0) {
		return ""
	}
	return fmt.Sprintf("%.2f", lead)
}

// scaled gives a value with three digits, in the largest unit that it reaches.
func scaled(value, step float64, units ...string) string {
	if math.IsInf(value, 0) {
		return ""
	}
	for len(units) > 1 && math.Abs(value) >= step {
		value, units = value/step, units[1:]
	}
	if math.Abs(value) >= 999.5 {
		return fmt.Sprintf("%.0f %s", value, units[0])
	}
	return strconv.FormatFloat(value, 'g', 3, 64) + " " + units[0]
}

func timeText(nanoseconds float64) string { return scaled(nanoseconds, 1000, "ns", "µs", "ms", "s") }
func sizeText(bytes float64) string       { return scaled(bytes, kib, "B", "KiB", "MiB", "GiB") }
func percentText(share float64) string    { return fmt.Sprintf("%.2f%%", 100*share) }
